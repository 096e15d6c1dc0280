// Rows for several vectors at once. Each entry is spread over a register, and multiplies a whole row of X:
//
//   Y[i, :] = a X[j, :] + b X[k, :] + ...      the sums of up to 32 vectors stay in registers
//
// Columns are 16-bit offsets from the row where they fit, and values one byte where they are few: from 3 to 12 bytes
// an entry, read once for all the vectors. With 8 or more, a row of X or Y is whole cache lines, so rows can be taken
// in an order that suits the cache with no vector permuted.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Some rows, whose starts count from their own columns and values.
struct PanelChunk {
  Range rows;
  const int32_t* order;  ///< the matrix's number for each of `rows`; null if that is the same
  const uint32_t* start;
  const int16_t* offset;  ///< null if `col` is used
  const int32_t* col;
  const uint8_t* code;  ///< null if `val` holds the values; else it holds their table
  const double* val;
  int ahead;  ///< entries, for prefetching X; the columns are padded by as many
  bool from_memory;
};

template <Isa>
void multiply_panel_chunk(const PanelChunk& a, Product p, Panel panel);

Variant panels_variant();

}  // namespace spmvlab
