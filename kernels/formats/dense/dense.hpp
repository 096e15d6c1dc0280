// Every value, row by row, with no indices.
//
//   . . . .
//   a . . b      absent entries are padding
//   . . c .
//
// 8 bytes a position. It beats CSR once more than two thirds of the positions hold an entry.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Rows that are multiplied at once: they share the loads of x, and one core needs several streams to fill its share of
/// the memory's bandwidth.
constexpr int kDenseStreams = 4;

/// Multiplies each of `rows`, whose values start at `val`. If `gap` is not 0, each takes along the rows that lie 1 to
/// kDenseStreams - 1 gaps below it, so that every stream runs on through memory from one row into the next.
template <Isa>
void dense_multiply(const double* val, int64_t cols, Range rows, int64_t gap, Product p);

Variant dense_variant();

}  // namespace spmvlab
