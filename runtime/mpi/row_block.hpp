#pragma once

#include <string>

#include "runtime/mpi/communicator.hpp"
#include "runtime/plan/ownership.hpp"

namespace spmvlab {

/// This rank's rows of a matrix. All functions here are collective.
struct RowBlock {
  Rows own;
  Partition rows;  ///< of the rows and of y
  Partition cols;  ///< of x: the same as `rows` if the matrix is square
  int64_t total_nnz = 0;
  bool renumbered = false;
  std::vector<int64_t> original = {};  ///< if so, the old number of each own row

  CsrView view() const { return own.csr.view(); }
};

/// With `parallel` loading each rank reads or generates an even share of the rows; with `root`, rank 0 has them all.
RowBlock load_rows(const Communicator& world, const Source& source, const std::string& loading);

/// `world` and `block` must outlive it.
Cutter make_cutter(const Communicator& world, const RowBlock& block);

/// The rows that give the ranks entries in proportion to `weights`.
Partition balance_rows(const Communicator& world, const RowBlock& block, const std::vector<double>& weights);

RowBlock move_rows(const Communicator& world, const RowBlock& block, const Partition& rows);

/// A square matrix, renumbered so that each rank's rows are a part of its graph. Every rank learns the whole numbering.
RowBlock cut_graph(const Communicator& world, const RowBlock& block);

/// Sends every entry to `route(row, col)`, and returns this rank's matrix, of the size that it gives.
Csr deal_entries(const Communicator& world, const RowBlock& block, int64_t rows, int64_t cols,
                 const std::function<Destination(int64_t row, int64_t col)>& route);

}  // namespace spmvlab
