// Packed windows. The rows are cut into windows of sigma, and each entry of a window goes where it is cheapest:
//
//   strip           8 consecutive rows      slice of lanes      8 groups         wide slice    one long group
//   a . . b         x is read by whole      a b c d  row 0      of up to 6       a b c d       across all lanes;
//   . a . . b       vectors along each      a b c d  row 1      rows that share                consecutive columns
//   . . a . . b     diagonal; no index      i j k l  columns    their columns    i j k l       need one index a vector
//
// Strips with equal offsets share one pattern, and those with equal values one copy. Slices hold 16-bit offsets, and
// values in the shortest exact coding. In a symmetric matrix each stored value can serve both triangles.
//
// From about 10 bytes an entry for a matrix with no structure, to none for a stencil with constant coefficients.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Slices alone, for irregular and blocked matrices.
Variant packed_variant();
/// Strips, and slices for what is left, for stencils and bands.
Variant diagonals_variant();

}  // namespace spmvlab
