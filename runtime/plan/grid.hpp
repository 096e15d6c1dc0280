#pragma once

namespace spmvlab {

/// Ranks in rows and columns, numbered row by row. Block i of y lives on one rank of grid row i, and block j of x on
/// one of grid column j: on a square grid, those on the diagonal.
struct Grid {
  int rows;
  int cols;

  /// The squarest, with no fewer rows than columns.
  static Grid squarest(int ranks) {
    int cols = 1;
    for (int c = 1; c * c <= ranks; ++c)
      if (ranks % c == 0) cols = c;
    return {ranks / cols, cols};
  }

  int rank(int row, int col) const { return row * cols + col; }
  int row_holding_x(int col) const { return col * rows / cols; }
  int col_holding_y(int row) const { return row * cols / rows; }
};

}  // namespace spmvlab
