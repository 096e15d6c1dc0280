#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// Consecutive ranges of indices, one for each rank; any may be empty.
struct Partition {
  std::vector<int64_t> edges;  ///< from 0 to the total

  static Partition even(int64_t count, int ranks);
  static Partition of_sizes(const std::vector<int64_t>& sizes);

  int ranks() const { return static_cast<int>(edges.size()) - 1; }
  int64_t total() const { return edges.back(); }
  Range of(int rank) const { return {edges[rank], edges[rank + 1]}; }
  int owner(int64_t index) const;
  int64_t largest() const;
  bool operator==(const Partition&) const = default;
};

/// For each edge of `entries`, how many of `block`'s rows lie mostly before it, given the entries of earlier blocks.
/// Summed over all blocks, these are the row edges that come nearest to `entries`.
std::vector<int64_t> rows_before_edges(const CsrView& block, int64_t entries_before, const Partition& entries);

/// Cuts `count` indices so that the entries in each range are in proportion to `weights`, given the entries in each
/// bucket of `bucket_size` indices.
Partition balance_buckets(const std::vector<int64_t>& buckets, int64_t bucket_size, int64_t count,
                          const std::vector<double>& weights);

}  // namespace spmvlab
