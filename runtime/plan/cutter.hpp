#pragma once

#include <functional>
#include <vector>

#include "runtime/plan/partition.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// How much of the product each rank should get.
struct Shares {
  bool by_entries;  ///< else equally many rows and columns
  std::vector<double> weights;
  int64_t vectors = 1;  ///< x and y have this many words for each index, side by side
};

/// Cuts a matrix into blocks of rows or of columns, one for each of the weights. The cuts are the same whether one
/// process holds the matrix or several do; then all of them must make the same calls.
class Cutter {
 public:
  /// Adds a list up over the processes.
  using Sum = std::function<std::vector<int64_t>(std::vector<int64_t>)>;

  /// For the holder of `own`, which must outlive this. Earlier rows have `entries_before` entries, and `shape` counts
  /// all entries exactly.
  Cutter(const Rows& own, const Shape& shape, int64_t entries_before, Sum sum)
      : own_(own), shape_(shape), entries_before_(entries_before), sum_(std::move(sum)) {}
  explicit Cutter(const Rows& whole);

  const Shape& shape() const { return shape_; }
  Partition rows(const Shares& shares) const;
  Partition columns(const Shares& shares);

 private:
  const Rows& own_;
  Shape shape_;
  int64_t entries_before_;
  Sum sum_;
  std::vector<int64_t> buckets_;  ///< the entries in runs of columns, once they have been counted
};

}  // namespace spmvlab
