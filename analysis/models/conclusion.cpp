#include "analysis/models/conclusion.hpp"

#include <algorithm>

#include "analysis/models/traffic.hpp"
#include "runtime/measure/statistics.hpp"

namespace spmvlab {
namespace {

Measured ratio(Measured a, Measured b) { return a && b && *a > 0 && *b > 0 ? Measured(*a / *b) : std::nullopt; }

void pool_samples(Record& record, const std::vector<Record>& passes) {
  std::vector<std::vector<double>> samples;
  std::vector<double>& probes = record.roofline.probe_samples;
  record.seconds = {};
  probes.clear();
  for (const Record& pass : passes) {
    samples.push_back(pass.seconds.samples);
    record.seconds.samples.insert(record.seconds.samples.end(), samples.back().begin(), samples.back().end());
    record.seconds.samples_per_pass.push_back(static_cast<int>(samples.back().size()));
    probes.insert(probes.end(), pass.roofline.probe_samples.begin(), pass.roofline.probe_samples.end());
  }
  const Estimate seconds = estimate_over_passes(samples);
  record.seconds.median = seconds.median;
  record.seconds.low = seconds.low;
  record.seconds.high = seconds.high;
  if (!probes.empty()) record.roofline.gbytes_per_second = estimate(probes).median;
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

void bound(Record& record) {
  Record::Roofline& roofline = record.roofline;
  // The counters see main memory alone, which says nothing about a case that runs from a cache.
  const bool measured = record.intensity.measured && roofline.level == "memory";
  const Measured intensity = measured ? record.intensity.measured : record.intensity.format;
  if (!intensity) return;
  roofline.basis = measured ? "measured" : "format";
  if (!roofline.gbytes_per_second || !roofline.peak_gflops) return;
  roofline.bound_gflops = std::min(*roofline.peak_gflops, *roofline.gbytes_per_second * *intensity);
  if (!record.oversubscribed) roofline.efficiency = ratio(record.gflops, roofline.bound_gflops);
}

void bound_by_flops(Record& record) {
  Record::Roofline& roofline = record.roofline;
  roofline.level = "compute";
  roofline.gbytes_per_second.reset();
  roofline.probe_samples.clear();
  roofline.bound_gflops = roofline.peak_gflops;
  if (!record.oversubscribed) roofline.efficiency = ratio(record.gflops, roofline.peak_gflops);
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

  const auto product = product_size(record);
  if (!product) return record;
  const double flops = product->useful_flops();
  record.gflops = flops / *record.seconds.median / 1e9;
  record.traffic.mu_min = product->mu_min();
  record.traffic.mu_measured = ratio(record.traffic.measured_bytes, kWordBytes * flops);
  record.intensity.model = ratio(1 / kWordBytes, record.traffic.mu_min);
  record.intensity.format = ratio(flops, record.traffic.format_bytes);
  record.intensity.measured = ratio(flops, record.traffic.measured_bytes);
  bound(record);
  if (bound_by_peak(record)) bound_by_flops(record);
  return record;
}

}  // namespace spmvlab
