// How a matrix is cut into blocks.
#pragma once

#include <algorithm>

#include "kernels/formats/bcsr/bcsr.hpp"

namespace spmvlab {

/// A mapping may cut through blocks, so the first ones may start some rows above and some columns left of the matrix.
struct BlockGrid {
  int size = 1;
  int64_t rows_above = 0;
  int64_t cols_left = 0;

  int64_t top_of(int64_t row) const { return row - (row + rows_above) % size; }
  int64_t left_of(int64_t col) const {
    return col - static_cast<uint32_t>(col + cols_left) % static_cast<uint32_t>(size);
  }
  /// A block that overhangs x is moved inside, and is padded where it then overlaps its neighbour.
  int32_t inside(int64_t left, int64_t cols) const {
    return static_cast<int32_t>(std::max<int64_t>(std::min(left, cols - size), 0));
  }
  /// Where the block rows that hold `rows` start; their end if there are none.
  int64_t first_top(Range rows) const { return rows.size() > 0 ? top_of(rows.begin) : rows.end; }
  int64_t block_rows(Range rows) const { return ceil_div(rows.end - first_top(rows), size); }
  double bytes(int64_t blocks, int64_t block_rows) const { return (8.0 * size * size + 4) * blocks + 4.0 * block_rows; }
};

/// For each block with entries in the block row that starts at `top`, calls `block(first column)` and then
/// `entry(row in the block, k)` for each of its entries.
template <class Block, class Entry>
void for_each_block(const CsrView& a, const BlockGrid& grid, int64_t top, const Block& block, const Entry& entry) {
  int64_t next[kLargestBlock];
  int64_t end[kLargestBlock];
  int64_t least = a.cols;
  for (int r = 0; r < grid.size; ++r) {
    next[r] = a.start[std::clamp<int64_t>(top + r, 0, a.rows)];
    end[r] = a.start[std::clamp<int64_t>(top + r + 1, 0, a.rows)];
    if (next[r] < end[r]) least = std::min<int64_t>(least, a.col[next[r]]);
  }
  while (least < a.cols) {
    const int64_t left = grid.left_of(least);
    block(left);
    least = a.cols;
    for (int r = 0; r < grid.size; ++r) {
      for (; next[r] < end[r] && a.col[next[r]] < left + grid.size; ++next[r]) entry(r, next[r]);
      if (next[r] < end[r]) least = std::min<int64_t>(least, a.col[next[r]]);
    }
  }
}

/// The values of so many blocks, all padding, with room for reading past the last.
Buffer<double> padded_blocks(int64_t blocks, int64_t size);

/// Visits the entries of a block whose values lie column by column.
void list_block(const double* val, int64_t size, int64_t top, int64_t left, const EntryVisitor& visit);

/// The blocks with entries in the block rows that hold `rows`.
int64_t count_blocks(const CsrView& a, const BlockGrid& grid, Range rows);

/// What a sample of the rows takes on this grid, for each entry. `a` must have some.
double bytes_an_entry(const CsrView& a, const BlockGrid& grid);

/// The grid that takes the fewest bytes on a sample of the rows, among those of this size, or of any if `size` is 0.
BlockGrid detect_grid(const CsrView& a, int size);

}  // namespace spmvlab
