// Compressed sparse rows.
//
//   start  0     2  3        one for each row, and one more
//   col    0 3 | 2 | 1
//   val    a b | c | d
//
// 12 bytes an entry and 4 a row. It needs no set-up beyond a copy, and is the baseline for every other format.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// Some consecutive rows. Their starts count from `col` and `val`, so 32 bits hold them in a matrix of any size.
struct CsrChunk {
  Range rows;
  const uint32_t* start;
  const int32_t* col;
  const double* val;
};

using CsrKernel = void (*)(const CsrChunk&, Product);

/// Scalar code with from 1 to 8 independent sums a row.
template <Isa>
CsrKernel csr_unrolled(int factor);

/// Whole vectors along each row, with x fetched by the gather instruction.
template <Isa>
void csr_gather(const CsrChunk& a, Product p);

/// `csr-scalar` on the arrays of `a`, which must outlive it. It is for timing: its traffic and traces leave them out.
std::unique_ptr<Operator> csr_scalar_in_place(const CsrView& a, const Target& target);

Variant csr_scalar_variant();
Variant csr_unrolled_variant();
Variant csr_gather_variant(Isa isa);

}  // namespace spmvlab
