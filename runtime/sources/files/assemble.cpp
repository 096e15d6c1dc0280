#include "runtime/sources/files/assemble.hpp"

#include <algorithm>
#include <utility>

#include "kernels/core/parallel.hpp"

namespace spmvlab {

EntryList::Batch EntryList::select(const std::vector<Entry>& entries) const {
  const auto wanted = [&](const Entry& e) { return rows_.contains(e.row) || (mirrored() && rows_.contains(e.col)); };
  Batch batch{{}, {kMaxDimension, 0}};
  batch.entries.reserve(std::ranges::count_if(entries, wanted));
  for (const Entry& e : entries) {
    if (!wanted(e)) continue;
    batch.entries.push_back(e);
    const int64_t row = e.row;
    const int64_t other = mirrored() ? e.col : e.row;
    batch.rows = {std::min({batch.rows.begin, row, other}), std::max({batch.rows.end, row + 1, other + 1})};
    batch.above |= e.row < e.col;
    batch.below |= e.row > e.col;
  }
  return batch;
}

void EntryList::append(Batch batch) {
  if (!batch.entries.empty()) batches_.push_back(std::move(batch));
}

std::optional<Entry> EntryList::stored_on_both_sides() const {
  if (!mirrored() || std::ranges::none_of(batches_, &Batch::above) || std::ranges::none_of(batches_, &Batch::below))
    return std::nullopt;
  std::vector<std::pair<int32_t, int32_t>> above;
  for (const Batch& batch : batches_)
    for (const Entry& e : batch.entries)
      if (e.row < e.col) above.emplace_back(e.row, e.col);
  std::sort(above.begin(), above.end());
  for (const Batch& batch : batches_)
    for (const Entry& e : batch.entries)
      if (e.row > e.col && std::binary_search(above.begin(), above.end(), std::pair(e.col, e.row))) return e;
  return std::nullopt;
}

/// Calls `visit(local row, column, value)` for the expanded matrix. Each thread owns some rows and picks their entries
/// out of all batches, which needs no atomics and keeps the file's order.
template <class Visit>
void EntryList::for_each_entry(const Visit& visit) const {
  for_each_share(rows_.size(), [&, base = rows_.begin, mirror = mirrored()](Range share) {
    const Range own{base + share.begin, base + share.end};
    const bool negate = symmetry_ == Symmetry::kSkew;
    for (const Batch& batch : batches_) {
      if (batch.rows.end <= own.begin || batch.rows.begin >= own.end) continue;
      for (const Entry& e : batch.entries) {
        if (own.contains(e.row)) visit(e.row - base, e.col, e.value);
        if (mirror && e.row != e.col && own.contains(e.col)) visit(e.col - base, e.row, negate ? -e.value : e.value);
      }
    }
  });
}

Csr EntryList::to_csr() && {
  Csr a(rows_.size(), cols_, 0);
  // next[i] is first row i's length, then its next free place, and so in the end the start of row i + 1.
  int64_t* next = a.start.data() + 1;
  std::fill_n(next, a.rows, 0);
  for_each_entry([next](int64_t row, int32_t, double) { ++next[row]; });
  int64_t nnz = 0;
  for (int64_t row = 0; row < a.rows; ++row) next[row] = std::exchange(nnz, nnz + next[row]);

  a.col = Buffer<int32_t>(nnz);
  a.val = Buffer<double>(nnz);
  for_each_entry([next, cols = a.col.data(), values = a.val.data()](int64_t row, int32_t col, double value) {
    const int64_t k = next[row]++;
    cols[k] = col;
    values[k] = value;
  });
  batches_.clear();
  sort_and_merge(a);
  return a;
}

}  // namespace spmvlab
