#include "analysis/models/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "analysis/models/traffic.hpp"
#include "runtime/measure/statistics.hpp"

namespace spmvlab {
namespace {

// All is reckoned in logarithms of time, in which factors add up.
using Logs = std::vector<double>;

/// What a new launch changes and no probe shows, such as where the pages lie.
constexpr double kLaunchNoise = 0.02;
constexpr double kUnprobedDrift = 0.1;
/// A round that the system interrupted counts as no further than this from the median.
constexpr double kFarthestRound = 0.7;
constexpr double kStandardErrors = 2;
/// The lines that a team exchanges in a product, in empty parallel regions.
constexpr double kMeetings = 2;

struct Interval {
  double low, high;
};

double median(const std::vector<double>& samples) { return estimate(samples).median; }

/// `sign` is -1 for rates.
Logs logs_of(std::vector<double> samples, double sign) {
  const double middle = std::log(median(samples));
  for (double& sample : samples)
    sample = sign * std::clamp(std::log(sample), middle - kFarthestRound, middle + kFarthestRound);
  return samples;
}

double mean(const Logs& logs) { return std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size()); }

/// The sum of the products of their deviations.
double covariation(const Logs& a, const Logs& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) - static_cast<double>(a.size()) * mean(a) * mean(b);
}

Logs times_of(const Record& record) {
  return logs_of(record.seconds.samples.empty() ? std::vector{*record.seconds.median} : record.seconds.samples, 1);
}

/// How a case's time follows the core's probe from round to round, within each run.
class Fit {
 public:
  void add(const Record& record) {
    const Logs time = times_of(record);
    rounds_ += static_cast<double>(time.size() - 1);
    time_time_ += covariation(time, time);
    if (record.roofline.core_samples.size() != time.size() || time.size() < 2) return;
    // A round's kernels run between the last round's probe and its own.
    const Logs own = logs_of(record.roofline.core_samples, -1);
    Logs last = own;
    std::shift_right(last.begin(), last.end(), 1);
    Logs core(own.size());
    std::ranges::transform(own, last, core.begin(), [](double a, double b) { return (a + b) / 2; });
    core_core_ += covariation(core, core);
    core_time_ += covariation(core, time);
    lasting_ += covariation(own, last);
  }

  /// Of a round's time, beyond what the probe explains.
  double scatter() const {
    return std::sqrt(std::max(time_time_ - slope() * core_time_, 0.0) / std::max(rounds_, 1.0));
  }

  /// The share of the probe's slowdown that the case suffers. Whatever moves the probe too briefly to meet the case
  /// flattens the slope, so at most it is the slope over the share that lasts.
  Interval sensitivity() const {
    if (core_core_ < kLeastVariation || lasting_ <= 0) return {0, 1};
    const double error = kStandardErrors * scatter() / std::sqrt(core_core_);
    return {std::clamp(slope() - error, 0.0, 1.0), std::clamp((slope() + error) * core_core_ / lasting_, 0.0, 1.0)};
  }

 private:
  static constexpr double kLeastVariation = 1e-3;

  double slope() const { return core_core_ < kLeastVariation ? 0 : core_time_ / core_core_; }

  double rounds_ = 0;
  double time_time_ = 0;
  double core_core_ = 0;
  double core_time_ = 0;
  double lasting_ = 0;
};

/// A sweep follows its case's footprint and writes, so two are alike only if those are.
bool sweeps_alike(const Record& a, const Record& b) {
  const auto near = [](Measured one, Measured other) { return ratio(one, other) > 0.8 && ratio(other, one) > 0.8; };
  return near(a.traffic.working_set_bytes, b.traffic.working_set_bytes) &&
         near(a.traffic.format_bytes, b.traffic.format_bytes);
}

/// How much slower a probe has become; empty unless both runs have it.
Measured slowdown(const std::vector<double>& rates_before, const std::vector<double>& rates_after) {
  if (rates_before.empty() || rates_after.empty()) return std::nullopt;
  return mean(logs_of(rates_after, -1)) - mean(logs_of(rates_before, -1));
}

/// Threads that are further apart take longer to meet, which adds to a product's time and does not scale it.
double meeting_drift(const Record& before, const Record& after) {
  if (before.roofline.team_samples.empty() || after.roofline.team_samples.empty()) return 0;
  const double more = kMeetings * (median(after.roofline.team_samples) - median(before.roofline.team_samples));
  return more > 0 ? std::log1p(more / *before.seconds.median) : -std::log1p(-more / *after.seconds.median);
}

}  // namespace

Change compare_cases(const Record& before, const Record& after) {
  Fit fit;
  fit.add(before);
  fit.add(after);
  const Measured core = slowdown(before.roofline.core_samples, after.roofline.core_samples);
  const Measured sweep =
      sweeps_alike(before, after) ? slowdown(before.roofline.probe_samples, after.roofline.probe_samples) : Measured();
  const bool probed = core || sweep;

  // What does not follow the core may follow the bandwidth, or nothing.
  const Interval share = core ? fit.sensitivity() : Interval{0, 0};
  const double surely = share.low * core.value_or(0);
  const std::array blends{surely, share.high * core.value_or(0), surely + (1 - share.low) * sweep.value_or(0)};
  const double meeting = meeting_drift(before, after);
  const double guess = probed ? 0 : kUnprobedDrift;
  const double least = std::ranges::min(blends) + std::min(meeting, 0.0) - guess;
  const double most = std::ranges::max(blends) + std::max(meeting, 0.0) + guess;

  const Logs old_times = times_of(before);
  const Logs new_times = times_of(after);
  const double change = mean(new_times) - mean(old_times);
  const double error =
      fit.scatter() * std::sqrt(1 / static_cast<double>(old_times.size()) + 1 / static_cast<double>(new_times.size()));
  const double noise = kStandardErrors * error + kLaunchNoise;
  return {std::exp(change),
          std::exp(least),
          std::exp(most),
          std::exp(change - most - noise),
          std::exp(change - least + noise),
          probed};
}

}  // namespace spmvlab
