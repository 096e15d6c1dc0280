// Dense local products, by OpenBLAS. The library is loaded on first use, so that other workloads neither wait for it
// nor have its symbols take the place of a peer's own BLAS.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/core/isa.hpp"

namespace spmvlab {

/// C is rows x cols, A is rows x inner and B is inner x cols.
struct GemmSize {
  int64_t rows, inner, cols;
};

/// Loads the library, and returns the instruction set of its kernels if that is known. Throws Unsuitable.
std::optional<Isa> load_blas();

/// C = A B, or C += A B, on the caller's OpenMP team. All are row-major; A's rows are `a_stride` apart.
void multiply_blocks(GemmSize size, const double* a, int64_t a_stride, const double* b, bool add, double* c);

}  // namespace spmvlab
