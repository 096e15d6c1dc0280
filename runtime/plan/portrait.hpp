// What a matrix looks like: where its entries lie, and how long its rows are.
#pragma once

#include <vector>

#include "runtime/sources/source.hpp"

namespace spmvlab {

/// The sizes depend on the matrix's shape alone, so `cells` and `rows_of_length` can be summed over ranks.
struct Portrait {
  int grid_rows = 0;  ///< at most 64, and at most the matrix's
  int grid_cols = 0;
  /// The entries in each cell, row by row. Row i lies in grid row ⌊i · grid_rows / rows⌋, and columns likewise.
  std::vector<int64_t> cells;
  /// The shortest row of each bucket: every length up to 64, and then four buckets to each doubling.
  std::vector<int64_t> lengths;
  std::vector<int64_t> rows_of_length;

  /// Once summed: drops the empty buckets at both ends, but for one that tells where the last full one ends.
  void trim();
};

/// Of the rows from `first_row` on of a matrix of this shape.
Portrait portray(const Rows& rows, int64_t first_row, const Shape& shape);

}  // namespace spmvlab
