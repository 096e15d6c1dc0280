// The mu model: words moved for each flop, the inverse of arithmetic intensity.
#pragma once

#include <cstdint>

#include "analysis/results/record.hpp"

namespace spmvlab {

constexpr double kWordBytes = 8;

/// Empty unless both are positive, so never 0 or infinite.
inline Measured ratio(Measured a, Measured b) { return a && b && *a > 0 && *b > 0 ? Measured(*a / *b) : std::nullopt; }

/// Every product is Y = A X, for some values of A and some vectors.
struct ProductSize {
  double rows, cols, values;
  double vectors = 1;

  /// Padding never counts.
  double useful_flops() const { return 2 * values * vectors; }
  /// Each value of A, X and Y moved once, and no index. Empty for a product that takes no flops.
  Measured mu_min() const {
    return useful_flops() > 0 ? Measured((values + vectors * (rows + cols)) / useful_flops()) : std::nullopt;
  }
};

/// Empty for `shuffle`, which is no product. The dense workloads multiply by absent entries too.
inline std::optional<ProductSize> product_size(const Record& record) {
  if (record.workload == "shuffle") return std::nullopt;
  const auto rows = static_cast<double>(record.matrix.rows);
  const auto cols = static_cast<double>(record.matrix.cols);
  const bool dense = record.workload == "gemv" || record.workload == "gemm";
  return ProductSize{rows, cols, dense ? rows * cols : static_cast<double>(record.matrix.nnz.value_or(0)),
                     static_cast<double>(record.vectors)};
}

/// Whether the case's ceiling is the peak flop rate, whatever it moves: BLAS's traffic is not known, and blocks of any
/// size to speak of stay in the caches long enough.
inline bool bound_by_peak(const Record& record) { return record.workload == "gemm"; }

/// Of a sparse matrix and one vector.
inline Measured mu_min(int64_t rows, int64_t cols, int64_t nnz) {
  return ProductSize{static_cast<double>(rows), static_cast<double>(cols), static_cast<double>(nnz)}.mu_min();
}

}  // namespace spmvlab
