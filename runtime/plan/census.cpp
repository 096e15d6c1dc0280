#include "runtime/plan/census.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "runtime/plan/halo_split.hpp"

namespace spmvlab {
namespace {

/// `Partition::owner` by a table, for when it is asked once for every entry.
class OwnerTable {
 public:
  explicit OwnerTable(const Partition& partition)
      : ends_(partition.edges.data() + 1),
        shift_(std::bit_width(static_cast<uint64_t>(partition.total() / 32 / partition.ranks()))),
        first_(ceil_div(partition.total(), int64_t{1} << shift_)) {
    for (int64_t cell = 0; cell < std::ssize(first_); ++cell) first_[cell] = partition.owner(cell << shift_);
  }

  int operator()(int64_t index) const {
    int owner = first_[index >> shift_];
    while (index >= ends_[owner]) ++owner;
    return owner;
  }

 private:
  const int64_t* ends_;
  int shift_;
  std::vector<int> first_;
};

/// A bit for each column, and one for each word of those, so that listing a few need not read them all.
class ColumnSet {
 public:
  explicit ColumnSet(int64_t cols) : bits_(ceil_div(cols, 64)), used_(ceil_div(cols, 64 * 64)) {}

  void insert(uint32_t col) {
    bits_[col / 64] |= uint64_t{1} << (col % 64);
    used_[col / 64 / 64] |= uint64_t{1} << (col / 64 % 64);
  }

  /// Empties the set into `ascending`.
  void move_to(std::vector<int64_t>& ascending) {
    ascending.clear();
    for (int64_t group = 0; group < std::ssize(used_); ++group)
      take(used_, group, [&](int64_t word) { take(bits_, word, [&](int64_t col) { ascending.push_back(col); }); });
  }

 private:
  template <class Use>
  static void take(std::vector<uint64_t>& words, int64_t word, const Use& use) {
    for (uint64_t rest = std::exchange(words[word], 0); rest != 0; rest &= rest - 1)
      use(64 * word + std::countr_zero(rest));
  }

  std::vector<uint64_t> bits_;
  std::vector<uint64_t> used_;
};

/// The entries that each rank gets: `key(row, col)` picks a range of `keys`, and so a column of the grid.
template <class Key>
std::vector<int64_t> count_entries(const CsrView& a, const Ownership& ownership, const Partition& keys,
                                   const Key& key) {
  const OwnerTable owner(keys);
  std::vector<int64_t> all(ownership.ranks());
  std::mutex adding;
  for_each_share(a.rows, [&](Range share) {
    std::vector<int64_t> counts(all.size());
    int block = 0;
    for (int64_t row = share.begin; row < share.end; ++row) {
      while (row >= ownership.row_blocks.edges[block + 1]) ++block;
      int64_t* line = counts.data() + ownership.grid.rank(block, 0);
      for (int64_t k = a.start[row], end = a.start[row + 1]; k < end; ++k) ++line[owner(key(row, a.col[k]))];
    }
    const std::scoped_lock lock(adding);
    std::ranges::transform(all, counts, all.begin(), std::plus());
  });
  return all;
}

std::vector<int64_t> entries_of_ranks(const CsrView& a, const Ownership& ownership) {
  if (ownership.deals_lots())
    return count_entries(a, ownership, ownership.lots,
                         [](int64_t row, int64_t col) { return Ownership::lot_of(row, col); });
  if (ownership.grid.cols > 1)
    return count_entries(a, ownership, ownership.col_blocks, [](int64_t, int64_t col) { return col; });
  std::vector<int64_t> entries(ownership.ranks());
  for (int rank = 0; rank < ownership.ranks(); ++rank)
    entries[rank] = a.start[ownership.rows_of(rank).end] - a.start[ownership.rows_of(rank).begin];
  return entries;
}

/// Puts the columns that `rows` use outside `own` into `ghosts`, and counts those entries and their rows.
PartSize find_remote(const CsrView& a, Range rows, Range own, ColumnSet& ghosts) {
  PartSize remote;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    // Columns ascend, so the remote ones are at the row's two ends.
    const int32_t* first = a.col + a.start[row];
    const int32_t* last = a.col + a.start[row + 1];
    while (first != last && *first < own.begin) ghosts.insert(*first++);
    while (first != last && last[-1] >= own.end) ghosts.insert(*--last);
    const int64_t count = a.length(row) - (last - first);
    remote.nnz += count;
    remote.rows += count > 0 ? 1 : 0;
  }
  return remote;
}

void count_halos(const CsrView& a, const Ownership& ownership, Census& census) {
  const int ranks = ownership.ranks();
  const int parts = std::min(ranks, omp_get_max_threads());
  std::mutex adding;
  for_each_part(parts, [&](int part) {
    Deliveries messages(ranks, census.halo.ranks_per_node);
    ColumnSet found(a.cols);
    std::vector<int64_t> ghosts;
    for (int rank = part; rank < ranks; rank += parts) {
      const Range own = ownership.x_owners.of(rank);
      PartSize& remote = census.remote[rank] = find_remote(a, ownership.rows_of(rank), own, found);
      found.move_to(ghosts);
      remote.cols = std::ssize(ghosts);
      census.main[rank].cols = own.size();
      census.main[rank].nnz -= remote.nnz;
      for_each_owner(ghosts, ownership.x_owners,
                     [&](int owner, std::span<const int64_t> run) { messages.add(owner, rank, 8 * std::ssize(run)); });
    }
    const std::scoped_lock lock(adding);
    census.halo += messages;
  });
  for (int rank = 0; rank < ranks; ++rank) {
    census.sent[rank] += census.halo.near[rank].out;
    census.sent[rank] += census.halo.far[rank].out;
  }
}

}  // namespace

Deliveries& Deliveries::operator+=(const Deliveries& other) {
  for (const auto ports : {&Deliveries::near, &Deliveries::far}) {
    for (size_t rank = 0; rank < near.size(); ++rank) {
      (this->*ports)[rank].out += (other.*ports)[rank].out;
      (this->*ports)[rank].in += (other.*ports)[rank].in;
    }
  }
  return *this;
}

Census take_census(const CsrView& a, const Ownership& ownership, int ranks_per_node) {
  const int ranks = ownership.ranks();
  Census census{std::vector<PartSize>(ranks), std::vector<PartSize>(ranks), ownership.sent(), {ranks, ranks_per_node}};
  const std::vector<int64_t> entries = entries_of_ranks(a, ownership);
  for (int rank = 0; rank < ranks; ++rank)
    census.main[rank] = {ownership.rows_of(rank).size(), ownership.cols_of(rank).size(), entries[rank]};
  if (ownership.exchange == Ownership::Exchange::halo) count_halos(a, ownership, census);
  return census;
}

}  // namespace spmvlab
