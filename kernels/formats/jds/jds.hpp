// Jagged diagonals, for each window of 512 rows: the rows sorted by length, then the first entry of each, the second of
// each, and so on.
//
//   order       2 0 3 1
//   diagonal 0  a b c d      length 4
//   diagonal 1  e f g        length 3
//   diagonal 2  h            length 1, and a length of 0 ends the window
//
// 12 bytes an entry, 2 a row and no padding. A loop ends once for a diagonal and not once for a row, so it wins on
// short and uneven rows. Windows keep the sums in the first-level cache, and rows near the part of x that they use.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

constexpr int64_t kJdsWindowRows = 512;

/// Where the next window starts in each array.
struct JdsCursor {
  const uint16_t* order;  ///< rows, counted from the window's first
  const uint16_t* length;
  const int32_t* col;
  const double* val;
};

template <Isa>
JdsCursor jds_multiply(JdsCursor at, Range rows, Product p);

Variant jds_variant();

}  // namespace spmvlab
