#include "runtime/plan/partition.hpp"

#include <algorithm>
#include <numeric>

namespace spmvlab {

Partition Partition::even(int64_t count, int ranks) {
  Partition partition{{0}};
  for (int rank = 0; rank < ranks; ++rank) partition.edges.push_back(even_share(count, rank, ranks).end);
  return partition;
}

Partition Partition::of_sizes(const std::vector<int64_t>& sizes) {
  Partition partition{std::vector<int64_t>(sizes.size() + 1)};
  std::partial_sum(sizes.begin(), sizes.end(), partition.edges.begin() + 1);
  return partition;
}

int Partition::owner(int64_t index) const {
  return static_cast<int>(std::ranges::upper_bound(edges, index) - edges.begin()) - 1;
}

int64_t Partition::largest() const {
  int64_t most = 0;
  for (int rank = 0; rank < ranks(); ++rank) most = std::max(most, of(rank).size());
  return most;
}

Partition balance_buckets(const std::vector<int64_t>& buckets, int64_t bucket_size, int64_t count,
                          const std::vector<double>& weights) {
  const Partition starts = Partition::of_sizes(buckets);
  Partition result{
      rows_before_edges({std::ssize(buckets), 0, starts.edges.data()}, 0, {weighted_edges(starts.total(), weights)})};
  for (int64_t& edge : result.edges) edge = std::min(edge * bucket_size, count);
  return result;
}

std::vector<int64_t> rows_before_edges(const CsrView& block, int64_t entries_before, const Partition& entries) {
  std::vector<int64_t> rows;
  rows.reserve(entries.edges.size());
  for (const int64_t edge : entries.edges) {
    const auto mostly_before = [&](const int64_t& start) { return start + (&start)[1] < 2 * (edge - entries_before); };
    rows.push_back(std::partition_point(block.start, block.start + block.rows, mostly_before) - block.start);
  }
  rows.back() = block.rows;
  return rows;
}

}  // namespace spmvlab
