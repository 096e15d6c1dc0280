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
void raise_ceilings(Record::Roofline& roofline, const Record::Roofline& pass) {
  roofline.peak_gflops = std::max(roofline.peak_gflops, pass.peak_gflops);
  for (size_t i = 0; i < std::min(roofline.ceilings.size(), pass.ceilings.size()); ++i) {
    double& best = roofline.ceilings[i].gbytes_per_second;
    best = std::max(best, pass.ceilings[i].gbytes_per_second);
  }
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

}  // namespace

Record conclude(const std::vector<Record>& passes) {
  if (const auto bad = std::ranges::find(passes, false, &Record::ok); bad != passes.end()) return *bad;
  Record record = passes.front();
  pool_samples(record, passes);
  for (const Record& pass : passes) raise_ceilings(record.roofline, pass.roofline);

  const double flops = useful_flops(*record.matrix.nnz);
  record.gflops = flops / *record.seconds.median / 1e9;
  record.traffic.mu_min = mu_min(record.matrix.rows, record.matrix.cols, *record.matrix.nnz);
  record.traffic.mu_measured = ratio(record.traffic.measured_bytes, kWordBytes * flops);
  record.intensity.model = ratio(1 / kWordBytes, record.traffic.mu_min);
  record.intensity.format = ratio(flops, record.traffic.format_bytes);
  record.intensity.measured = ratio(flops, record.traffic.measured_bytes);
  bound(record);
  return record;
}

}  // namespace spmvlab
