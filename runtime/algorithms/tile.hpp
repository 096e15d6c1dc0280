// Dense matrices, dealt over a grid of ranks.
#pragma once

#include "kernels/core/parallel.hpp"
#include "runtime/algorithms/blas.hpp"
#include "runtime/mpi/row_block.hpp"
#include "runtime/plan/grid.hpp"
#include "runtime/sources/dense.hpp"

namespace spmvlab {

/// `count` indices, dealt to `parts` owners in turn, `run` at a time.
struct Dealing {
  int64_t count;
  int parts;
  int64_t run;

  int owner(int64_t index) const { return static_cast<int>(index / run % parts); }
  /// Where an index stands among those of its owner, and the reverse.
  int64_t place(int64_t index) const { return index / run / parts * run + index % run; }
  int64_t index(int part, int64_t place) const { return (place / run * parts + part) * run + place % run; }
  int64_t size(int part) const {
    return count / (run * parts) * run + std::clamp(count % (run * parts) - part * run, int64_t{0}, run);
  }
};

/// For a run: as long as gives each owner one block.
constexpr int64_t kOneBlockEach = 0;

/// One rank's part of a matrix, row-major.
struct Tile {
  /// The values are not allocated yet. `run` is for rows and columns alike.
  Tile(int64_t matrix_rows, int64_t matrix_cols, Grid grid, int rank, int64_t run);

  int64_t bytes() const { return 8 * height * width; }
  /// The matrix's number for a row or a column of the tile.
  int64_t row(int64_t i) const { return rows.index(grid_row, i); }
  int64_t col(int64_t j) const { return cols.index(grid_col, j); }

  /// Allocates the values and sets them to `value(row, col)`.
  template <class Value>
  void fill(const Value& value) {
    if (values.size() != height * width) values = Buffer<double>(height * width);
    for_each_share(height, [&](Range share) {
      for (int64_t i = share.begin; i < share.end; ++i)
        for (int64_t j = 0, own_row = row(i); j < width; ++j) values[i * width + j] = value(own_row, col(j));
    });
  }
  /// Takes the entries of a matrix, with zeros for the absent ones. Collective.
  void scatter(const Communicator& world, const RowBlock& block);
  /// This rank's share of `shares`, with all columns. Collective.
  Dense gather(const Communicator& world, const Partition& shares) const;

  Grid grid;
  Dealing rows, cols;
  int grid_row, grid_col;
  int64_t height, width;
  Buffer<double> values;
};

/// The three matrices of C = A B.
struct Operands {
  Operands(GemmSize size, Grid grid, int rank, int64_t run)
      : a(size.rows, size.inner, grid, rank, run),
        b(size.inner, size.cols, grid, rank, run),
        c(size.rows, size.cols, grid, rank, run) {}

  Tile a, b, c;
};

}  // namespace spmvlab
