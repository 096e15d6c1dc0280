// Coordinates: a triple for each entry, in the order of the rows.
//
//   row  1 1 2 3
//   col  0 3 2 1
//   val  a b c d
//
// 16 bytes an entry and none a row, so it is the smallest format only if most rows are empty. A row ends where the row
// index changes, which shows only entry by entry, so the loop is scalar.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

Variant coo_variant();

}  // namespace spmvlab
