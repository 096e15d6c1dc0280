#include "analysis/models/conclusion.hpp"

#include <algorithm>
#include <span>

#include "analysis/models/roofline.hpp"
#include "analysis/models/traffic.hpp"
#include "runtime/measure/statistics.hpp"

namespace spmvlab {
namespace {

/// Over the halves of each pass, where they are long enough to have a median.
double drift_of(const std::vector<std::vector<double>>& passes) {
  std::vector<double> medians;
  for (const std::vector<double>& pass : passes) {
    const auto middle = pass.begin() + (pass.size() >= kLeastSamples ? std::ssize(pass) / 2 : 0);
    if (middle != pass.begin()) medians.push_back(estimate({pass.begin(), middle}).median);
    medians.push_back(estimate({middle, pass.end()}).median);
  }
  return std::ranges::max(medians) / std::ranges::min(medians) - 1;
}

void pool_samples(Record& record, const std::vector<Record>& passes) {
  std::vector<std::vector<double>> samples{record.seconds.samples};
  Record::Disturbance& disturbance = record.disturbance;
  for (const Record& pass : std::span(passes).subspan(1)) {
    record.seconds.samples.append_range(samples.emplace_back(pass.seconds.samples));
    record.roofline.probe_samples.append_range(pass.roofline.probe_samples);
    record.roofline.core_samples.append_range(pass.roofline.core_samples);
    record.roofline.team_samples.append_range(pass.roofline.team_samples);
    disturbance.steal_share = std::max(disturbance.steal_share, pass.disturbance.steal_share);
    if (disturbance.migrations) *disturbance.migrations += pass.disturbance.migrations.value_or(0);
  }
  for (const std::vector<double>& pass : samples)
    record.seconds.samples_per_pass.push_back(static_cast<int>(pass.size()));
  const Estimate seconds = estimate_over_passes(samples);
  record.seconds.median = seconds.median;
  record.seconds.low = seconds.low;
  record.seconds.high = seconds.high;
  if (record.seconds.samples.size() >= kLeastSamples) disturbance.drift = drift_of(samples);
}

/// A ceiling is the best that the cores were seen to do.
template <class Ceilings>
void raise_ceilings(Ceilings& best, const Ceilings& pass) {
  best.peak_gflops = std::max(best.peak_gflops, pass.peak_gflops);
  for (size_t i = 0; i < std::min(best.ceilings.size(), pass.ceilings.size()); ++i)
    best.ceilings[i].gbytes_per_second =
        std::max(best.ceilings[i].gbytes_per_second, pass.ceilings[i].gbytes_per_second);
}

/// Phases are medians over the passes, but for set-up and collect: later passes neither tune nor collect again.
void sum_up_ranks(Record& record, const std::vector<Record>& passes) {
  if (record.per_rank.empty()) return;
  using Phases = Record::Phases;
  for (size_t rank = 0; rank < record.per_rank.size(); ++rank) {
    for (const auto phase : {&Phases::load, &Phases::distribute, &Phases::exchange, &Phases::compute, &Phases::wait}) {
      std::vector<double> seconds;
      for (const Record& pass : passes)
        if (const Measured one = pass.per_rank.at(rank).seconds.*phase) seconds.push_back(*one);
      if (!seconds.empty()) record.per_rank[rank].seconds.*phase = estimate(seconds).median;
    }
  }
  const auto slowest = [&](Measured Phases::* phase) {
    return std::ranges::max_element(record.per_rank, {}, [&](const Record::Rank& rank) { return rank.seconds.*phase; });
  };
  record.total_seconds = record.seconds.median;
  for (const auto phase : {&Phases::load, &Phases::distribute, &Phases::setup, &Phases::collect})
    *record.total_seconds += (slowest(phase)->seconds.*phase).value_or(0);

  const auto straggler = slowest(&Phases::compute);
  record.compute_seconds = straggler->seconds.compute;
  double mean = 0;
  for (const Record::Rank& rank : record.per_rank)
    mean += rank.seconds.compute.value_or(0) / static_cast<double>(record.per_rank.size());
  record.balance.imbalance = ratio(record.compute_seconds, mean);
  if (record.balance.imbalance > 1.1) record.balance.straggler = static_cast<int>(straggler - record.per_rank.begin());
}

}  // namespace

Record conclude(const std::vector<Record>& passes) {
  if (const auto bad = std::ranges::find(passes, false, &Record::ok); bad != passes.end()) return *bad;
  Record record = passes.front();
  pool_samples(record, passes);
  sum_up_ranks(record, passes);
  for (const Record& pass : passes) {
    raise_ceilings(record.roofline, pass.roofline);
    record.roofline.capability_gflops = std::max(record.roofline.capability_gflops, pass.roofline.capability_gflops);
    for (Record::Kind& kind : record.roofline.kinds)
      for (const Record::Kind& again : pass.roofline.kinds)
        if (again.name == kind.name && again.cores == kind.cores) raise_ceilings(kind, again);
  }

  apply_model(record);
  return record;
}

}  // namespace spmvlab
