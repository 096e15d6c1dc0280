// Sliced ELLPACK, SELL-C-sigma: rows are sorted by length in windows of sigma, and cut into slices of C.
//
//   step 0   a b c d     a slice is stored step by step, one lane for each row,
//   step 1   e f g .     and padded to its longest row
//   step 2   h . . .
//
// 10 bytes an entry where a slice's columns span less than 2^16, else 12. Every lane of a vector does useful work and
// a loop ends once for C rows, so it wins on short and uneven rows. ELL is the case of one unsorted slice.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

struct SellSlice {
  int32_t steps;
  int32_t first_column;  ///< what 16-bit offsets count from; -1 if the slice has 32-bit columns
};

/// Consecutive slices.
struct SellChunk {
  int64_t slices;
  int64_t c;
  const SellSlice* slice;
  const int32_t* row;  ///< for each lane; -1 if it has none
  const uint16_t* offset;
  const int32_t* col;
  const double* val;
};

template <Isa>
void sell_multiply(const SellChunk& a, bool use_gather, Product p);

Variant sell_variant();

}  // namespace spmvlab
