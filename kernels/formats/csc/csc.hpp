// Compressed sparse columns, for each thread's own rows.
//
//   column  0   1   3        only the columns that these rows use
//   start   0   1   2    4
//   row     0 | 0 | 1 2
//   val     a | b | c d
//
// 12 bytes an entry and 12 a used column. A thread scatters only into the rows that it owns, so there is no race, no
// atomic and no reduction. It reads x in order and y at random, which suits matrices much wider than they are tall.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

Variant csc_scatter_variant();

}  // namespace spmvlab
