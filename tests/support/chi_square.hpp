#pragma once

#include <cmath>
#include <map>

namespace spmvlab::test {

/// Of the counts of outcomes, against `outcomes` equally likely ones.
template <class Outcome>
double chi_square(const std::map<Outcome, int>& counts, int outcomes) {
  double draws = 0;
  double squares = 0;
  for (const auto& [outcome, count] : counts) {
    draws += count;
    squares += static_cast<double>(count) * count;
  }
  return squares * outcomes / draws - draws;
}

/// What that exceeds by chance once in a thousand times, by Wilson and Hilferty's approximation.
inline double chi_square_limit(int outcomes) {
  const double freedom = outcomes - 1;
  const double variance = 2 / (9 * freedom);
  return freedom * std::pow(1 - variance + 3.09 * std::sqrt(variance), 3);
}

}  // namespace spmvlab::test
