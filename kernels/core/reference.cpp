#include "kernels/core/reference.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <sstream>

#include "kernels/core/hash.hpp"
#include "kernels/core/parallel.hpp"

namespace spmvlab {

Reference::Reference(const CsrView& a, double alpha, const Vector& x, double beta, const Vector& y) : rows_(a.rows) {
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row) {
      long double sum = 0;
      long double size = 0;
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const long double term = static_cast<long double>(a.val[k]) * x(a.col[k]);
        sum += term;
        size += std::abs(term);
      }
      const long double old = beta == 0 ? 0 : static_cast<long double>(beta) * y(row);
      const long double each = DBL_EPSILON * (std::abs(alpha) * size + std::abs(old)) + DBL_MIN;
      rows_[row] = {alpha * sum + old, (a.length(row) + 4) * each};
    }
  });
}

std::optional<std::string> Reference::first_mismatch(const double* y, int64_t first_row) const {
  for (int64_t row = 0; row < rows_.size(); ++row) {
    const auto [value, tolerance] = rows_[row];
    const bool finite = std::isfinite(static_cast<double>(value));
    if (finite ? std::abs(y[row] - value) <= tolerance : !std::isfinite(y[row])) continue;
    std::ostringstream text;
    text.precision(17);
    text << "row " << first_row + row << " (counted from 0) is " << y[row] << ", but should be "
         << static_cast<double>(value);
    text.precision(2);
    if (finite) text << " within " << tolerance;
    return text.str();
  }
  return std::nullopt;
}

double test_value(int64_t index, uint64_t seed) {
  constexpr uint64_t kSignAndMantissa = 0x800F'FFFF'FFFF'FFFF;
  const uint64_t bits = random_word(random_word(0, seed), index);
  return std::bit_cast<double>((bits & kSignAndMantissa) | std::bit_cast<uint64_t>(0.5));
}

}  // namespace spmvlab
