#pragma once

#include <string>

#include "runtime/mpi/communicator.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// This rank's rows of a matrix, with the matrix's own column numbers.
struct RowBlock {
  Csr csr;
  Partition rows;  ///< of the rows and of y
  Partition cols;  ///< of x: the same as `rows` if the matrix is square
  int64_t total_nnz = 0;
};

/// Each rank reads or generates an even share of the rows; for `nnz`, rows then move to their owners.
RowBlock load_rows(const Communicator& world, const Source& source, const std::string& partition);

}  // namespace spmvlab
