// The independent check that every product must pass before it is timed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// alpha A x + beta y, summed row by row in extended precision, with the rounding error that each row is allowed:
/// (length + 4) (2^-52 (|alpha| sum |a x| + |beta y|) + DBL_MIN).
class Reference {
 public:
  using Vector = std::function<double(int64_t index)>;

  Reference(const CsrView& a, double alpha, const Vector& x, double beta, const Vector& y);

  /// Describes the first row of `y` that is wrong, numbering rows from `first_row`.
  std::optional<std::string> first_mismatch(const double* y, int64_t first_row = 0) const;

 private:
  struct Row {
    long double value;
    long double tolerance;
  };
  Buffer<Row> rows_;
};

/// Entry `index` of a vector whose entries all differ, in sign and in every mantissa bit, with sizes from 1/2 to 1.
double test_value(int64_t index, uint64_t seed = 0);

}  // namespace spmvlab
