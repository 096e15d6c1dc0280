#pragma once

#include <optional>
#include <vector>

#include "kernels/core/csr.hpp"
#include "kernels/formats/packed/layout.hpp"

namespace spmvlab::packed {

/// The well-filled diagonals of a part, each stored once for both triangles: a strip above the main diagonal reads
/// values that a later strip reads again below it, by when they are still in cache.
class MirroredDiagonals {
 public:
  /// Keeps those on which `least_fill` of 8 rows have an entry. Throws Unsuitable if they are not symmetric.
  /// From memory they take turns in blocks, which make one stream; else each is whole. In a block, a diagonal is
  /// followed by a copy of its next values, for strips that start before its end.
  MirroredDiagonals(const CsrView& a, Range rows, int least_fill, bool from_memory);

  /// From the main diagonal, ascending.
  const std::vector<int64_t>& distances() const { return distances_; }
  /// The vector from which the strip that starts at `row` counts its values.
  uint32_t vector_of(int64_t row) const { return place(0, row) / kLanes; }
  /// Where that strip's values on the diagonal column - row = `offset` are from there, if it is stored.
  std::optional<int32_t> start_of(int64_t row, int64_t offset) const;
  /// What to prefetch while `rows` are multiplied: as much of `values`, a block further on.
  Range ahead_of(Range rows) const;
  /// Diagonals this far below the main one, or further, would have left the second-level cache by their own turn.
  /// Nothing if they are too few to repay a pass of their own.
  std::optional<int64_t> far_distance() const;

  Buffer<double> values;

 private:
  /// Of a diagonal's value whose row or column, whichever is less, is `least`.
  int64_t place(int64_t diagonal, int64_t least) const {
    const int64_t along = least - origin_;
    return ((along >> block_shift_) * std::ssize(distances_) + diagonal) * pitch_ +
           (along & ((int64_t{1} << block_shift_) - 1));
  }
  void fill(const CsrView& a, Range rows);

  std::vector<int64_t> distances_;
  int64_t origin_;  ///< before any column of the diagonals
  int block_shift_;
  int64_t pitch_;  ///< from one diagonal to the next
};

}  // namespace spmvlab::packed
