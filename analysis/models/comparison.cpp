#include "analysis/models/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/models/traffic.hpp"

namespace spmvlab {
namespace {

// Disturbances only ever add time, so runs are compared by their quiet rounds: these shares of the samples are faster.
constexpr double kQuiet = 0.05;
constexpr double kQuietest = 0.02;
constexpr double kFairlyQuiet = 0.1;
/// What a new launch changes and no probe shows, such as where the pages lie.
constexpr double kLaunchNoise = 1.02;
constexpr double kUnprobedDrift = 1.1;
/// The lines that a team exchanges in a product, in empty parallel regions.
constexpr double kMeetings = 2;

double quantile(std::vector<double> samples, double share) {
  std::ranges::sort(samples);
  return samples[std::lround(share * static_cast<double>(samples.size() - 1))];
}

double seconds_at(const Record& record, double share) {
  return record.seconds.samples.empty() ? *record.seconds.median : quantile(record.seconds.samples, share);
}

/// A sweep follows its case's footprint and writes, so two are alike only if those are.
bool sweeps_alike(const Record& a, const Record& b) {
  const auto near = [](Measured one, Measured other) { return ratio(one, other) > 0.8 && ratio(other, one) > 0.8; };
  return near(a.traffic.working_set_bytes, b.traffic.working_set_bytes) &&
         near(a.traffic.format_bytes, b.traffic.format_bytes);
}

/// How much slower the machine has become, by each probe that both have.
std::vector<double> drifts(const Record& before, const Record& after) {
  std::vector<double> found;
  const auto add = [&](const std::vector<double>& then, const std::vector<double>& now) {
    if (!then.empty() && !now.empty()) found.push_back(quantile(then, 1 - kQuiet) / quantile(now, 1 - kQuiet));
  };
  add(before.roofline.core_samples, after.roofline.core_samples);
  if (sweeps_alike(before, after)) add(before.roofline.probe_samples, after.roofline.probe_samples);
  return found;
}

/// Threads that are further apart take longer to meet, which adds to a product's time and does not scale it.
double meeting_drift(const Record& before, const Record& after) {
  if (before.roofline.team_samples.empty() || after.roofline.team_samples.empty()) return 1;
  const double more =
      kMeetings * (quantile(after.roofline.team_samples, kQuiet) - quantile(before.roofline.team_samples, kQuiet));
  return more > 0 ? 1 + more / seconds_at(before, kQuiet) : 1 / (1 - more / seconds_at(after, kQuiet));
}

}  // namespace

Change compare_cases(const Record& before, const Record& after) {
  // A kernel feels some blend of what the probes feel, or less than any of them.
  std::vector<double> blend = drifts(before, after);
  const bool probed = !blend.empty();
  if (!probed) blend = {1 / kUnprobedDrift, kUnprobedDrift};
  blend.push_back(1);
  const double meeting = meeting_drift(before, after);
  const double least = std::ranges::min(blend) * std::min(meeting, 1.0);
  const double most = std::ranges::max(blend) * std::max(meeting, 1.0);
  return {seconds_at(after, kQuiet) / seconds_at(before, kQuiet),
          least,
          most,
          seconds_at(after, kQuietest) / seconds_at(before, kFairlyQuiet) / most / kLaunchNoise,
          seconds_at(after, kFairlyQuiet) / seconds_at(before, kQuietest) / least * kLaunchNoise,
          probed};
}

}  // namespace spmvlab
