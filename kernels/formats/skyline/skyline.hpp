// Skyline: each row from its first entry to the diagonal, and each column from its first entry to just above it.
//
//   a | e |   |        rows     a | b c | d | f . g
//   b   c |   | h      columns  e | h .
//           d | .
//       f   .   g
//
// 8 bytes a position inside that profile, 4 a row, and 8 a column that rises above the diagonal. A thread holds the
// piece of each column that lies in its own rows, so there is no race. It wins where the profile is nearly full.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

struct SkylineColumn {
  int32_t col;
  int32_t first_row;
};

/// Where the rows and columns of a profile end. Always inlined, since files built for different instruction sets share
/// it.
struct SkylineEdge {
  int64_t offset;  ///< column minus row along the diagonal
  int64_t cols;
  int64_t last_row_end;

  [[gnu::always_inline]] int64_t end_of_row(int64_t row) const {
    const int64_t end = row + offset + 1 < cols ? row + offset + 1 : cols;
    return end > 0 ? end : 0;
  }
  [[gnu::always_inline]] int64_t end_of_column(int64_t col) const {
    return col - offset < last_row_end ? col - offset : last_row_end;
  }
};

/// Where the next row and the next column start.
struct SkylineCursor {
  SkylineEdge edge;
  const uint32_t* length;
  const double* lower;
  const SkylineColumn* column;
  const SkylineColumn* columns_end;
  const double* upper;
};

/// Stores the products of `rows`, and then adds those of the columns that end in them.
template <Isa>
SkylineCursor skyline_multiply(SkylineCursor at, Range rows, Product p);

Variant skyline_variant();

}  // namespace spmvlab
