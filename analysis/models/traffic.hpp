// The mu model: words moved for each flop, the inverse of arithmetic intensity.
#pragma once

#include <cstdint>

#include "analysis/results/record.hpp"

namespace spmvlab {

constexpr double kWordBytes = 8;

/// Padding never counts.
inline double useful_flops(int64_t nnz) { return 2 * static_cast<double>(nnz); }

/// Each value of A, x and y moved once, and no index. Empty for a matrix with no entries, which takes no flops.
inline Measured mu_min(int64_t rows, int64_t cols, int64_t nnz) {
  return nnz > 0 ? Measured(static_cast<double>(nnz + rows + cols) / useful_flops(nnz)) : std::nullopt;
}

}  // namespace spmvlab
