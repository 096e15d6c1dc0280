// Modified sparse rows: the diagonal dense, the rest as CSR.
//
//   diagonal  a . d f       padded where it has no entry
//   length    1 1 0 1       of each row, without the diagonal
//   col       2 | 0 | | 1
//   val       b | c | | e
//
// 12 bytes an entry off the diagonal, 8 on it, and 4 a row. The diagonal needs no index and goes by whole vectors, so
// it wins on short rows with a full diagonal.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Where the next row starts in each array.
struct MsrCursor {
  int64_t offset;       ///< column minus row along the diagonal
  Range diagonal_rows;  ///< the rows in which the diagonal lies inside the matrix
  const double* diagonal;
  const uint32_t* length;
  const int32_t* col;
  const double* val;
};

/// Rows whose sums wait in the first-level cache for the diagonal.
constexpr int64_t kMsrTileRows = 128;

template <Isa>
MsrCursor msr_multiply(MsrCursor at, Range rows, Product p);

Variant msr_variant();

}  // namespace spmvlab
