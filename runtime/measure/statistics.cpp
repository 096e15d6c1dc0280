#include "runtime/measure/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace spmvlab {
namespace {

/// How many samples can be left out at each end, by the binomial distribution with p = 1/2.
size_t outside_interval(size_t count) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (size_t k = 1;; ++k) {
    log_chance += std::log((n - static_cast<double>(k - 1)) / static_cast<double>(k));
    tail += std::exp(log_chance);
    if (tail > 0.025) return k - 1;
  }
}

/// The 97.5% point of Student's t; past the table, the last entry errs on the wide side.
double student_t(size_t degrees_of_freedom) {
  constexpr std::array kPoints{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
  return kPoints[std::min(degrees_of_freedom, kPoints.size()) - 1];
}

}  // namespace

Estimate estimate(std::vector<double> samples) {
  std::ranges::sort(samples);
  const size_t n = samples.size();
  const size_t outside = outside_interval(n);
  return {(samples.at(n / 2) + samples[(n - 1) / 2]) / 2, samples[outside], samples[n - 1 - outside]};
}

Estimate estimate_over_passes(const std::vector<std::vector<double>>& passes) {
  std::vector<double> all;
  std::vector<double> logs;
  for (const auto& pass : passes) {
    all.append_range(pass);
    logs.push_back(std::log(estimate(pass).median));
  }
  Estimate result = estimate(all);
  if (passes.size() < 2) return result;

  const auto n = static_cast<double>(passes.size());
  double mean = 0;
  for (const double value : logs) mean += value / n;
  double variance = 0;
  for (const double value : logs) variance += (value - mean) * (value - mean) / (n - 1);
  const double reach = student_t(passes.size() - 1) * std::sqrt(variance / n);
  result.low = std::min(result.low, std::exp(mean - reach));
  result.high = std::max(result.high, std::exp(mean + reach));
  return result;
}

}  // namespace spmvlab
