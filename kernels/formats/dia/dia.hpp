// Whole diagonals and their offsets, cut into strips of 16 rows.
//
//   offset   strip 0    strip 1
//     -1     . a b c    d e f g      a strip holds its piece of each diagonal in turn, so the values are one stream
//      0     h i j k    l m n o      and the sums stay in registers
//      5     p q r .                 a diagonal that has left the matrix takes no room
//
// 8 bytes a position on a diagonal in use, and no index. It wins on stencils and full bands.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

constexpr int64_t kDiaStripRows = 16;

/// The ascending offsets of the diagonals that cross a strip. Both ends start past the last offset of all.
struct DiaCrossing {
  const int32_t* least;  ///< of all offsets
  const int32_t* begin;
  const int32_t* end;

  /// Strips must come in order. Always inlined, since files built for different instruction sets share it.
  [[gnu::always_inline]] void move_to(Range strip, int64_t cols) {
    while (begin != least && strip.end + begin[-1] > 0) --begin;
    while (end != begin && strip.begin + end[-1] >= cols) --end;
  }
};

/// Where the next strip starts. A last strip of fewer rows has pieces of that length, and a whole one is read for each.
struct DiaCursor {
  int64_t cols;
  DiaCrossing crossing;
  const double* val;
};

template <Isa>
DiaCursor dia_multiply(DiaCursor at, Range rows, Product p);

Variant dia_variant();

}  // namespace spmvlab
