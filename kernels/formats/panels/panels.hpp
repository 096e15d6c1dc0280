// Rows for several vectors at once. Each entry is spread over a register, and multiplies a whole row of X:
//
//   Y[i, :]     = a X[j, :] + b X[k, :]      the sums of up to 32 vectors stay in registers,
//   Y[i + 1, :] = c X[j, :] + d X[k, :]      for up to 4 rows that share their columns or diagonals
//
// Columns are 16-bit offsets from the row where they fit, or one list for a run of a stencil, and values one byte where
// they are few: up to 12 bytes an entry, read once for all the vectors. With 8 or more, a row of X or Y is whole cache
// lines, so rows can be taken in any order with no vector permuted: by length within a window, and in pencils through a
// grid so that X stays in cache.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

Variant panels_variant();

}  // namespace spmvlab
