#include "analysis/models/roofline.hpp"

#include <algorithm>

#include "analysis/models/traffic.hpp"
#include "runtime/measure/statistics.hpp"

namespace spmvlab {
namespace {

void sum_up_simulation(Record& record, const ProductSize& product) {
  Record::Traffic& traffic = record.traffic;
  if (traffic.levels.empty()) return;
  // What the first-level cache holds comes from it at least once, which is all that the format's bytes say.
  const auto held = std::ranges::find(traffic.levels, traffic.level, &Record::Level::level);
  const bool first_level = held == traffic.levels.end();
  traffic.simulated_bytes = first_level ? traffic.format_bytes : held->read_bytes + held->written_bytes;
  if (product.values > 0)
    traffic.alpha =
        (first_level ? traffic.split.x.value_or(0) : held->x_bytes) / (kWordBytes * product.values * product.vectors);
}

/// Each level takes its traffic over its bandwidth, and all work at once, so the slowest binds.
void find_binding_level(Record& record, double flops) {
  Record::Roofline& roofline = record.roofline;
  const auto take = [&](const char* basis, Measured intensity) {
    if (roofline.intensity || !intensity) return;
    roofline.basis = basis;
    roofline.intensity = intensity;
  };
  // The counters see main memory alone, which says nothing about a case that runs from a cache.
  if (record.traffic.level == "memory") take("measured", record.intensity.measured);
  if (record.traffic.level != "L1") take("simulated", record.intensity.simulated);
  take("format", record.intensity.format);
  roofline.level = record.traffic.level;
  if (roofline.probe_samples.empty()) return;
  roofline.gbytes_per_second = estimate(roofline.probe_samples).median;
  if (roofline.basis != "simulated") return;

  // The other levels' ceilings are for reads, beside which writes may travel.
  for (const Record::Level& level : record.traffic.levels) {
    const auto ceiling = std::ranges::find(roofline.ceilings, level.level, &Record::Ceiling::level);
    const Measured intensity = ratio(flops, level.read_bytes);
    if (level.level == record.traffic.level || ceiling == roofline.ceilings.end() || !intensity) continue;
    if (ceiling->gbytes_per_second * *intensity >= *roofline.gbytes_per_second * *roofline.intensity) continue;
    roofline.level = level.level;
    roofline.intensity = intensity;
    roofline.gbytes_per_second = ceiling->gbytes_per_second;
  }
}

}  // namespace

void apply_model(Record& record) {
  const auto product = product_size(record);
  if (!product) return;
  const double flops = product->useful_flops();
  Record::Traffic& traffic = record.traffic;
  Record::Roofline& roofline = record.roofline;
  sum_up_simulation(record, *product);
  record.gflops = flops / *record.seconds.median / 1e9;
  traffic.mu_min = product->mu_min();
  traffic.mu_measured = ratio(traffic.measured_bytes, kWordBytes * flops);
  record.intensity = {ratio(1 / kWordBytes, traffic.mu_min), ratio(flops, traffic.format_bytes),
                      ratio(flops, traffic.simulated_bytes), ratio(flops, traffic.measured_bytes)};

  find_binding_level(record, flops);
  if (bound_by_peak(record)) {
    roofline.level = "compute";
    roofline.gbytes_per_second.reset();
    roofline.bound_gflops = roofline.peak_gflops;
  } else if (roofline.intensity && roofline.gbytes_per_second && roofline.peak_gflops) {
    roofline.bound_gflops = std::min(*roofline.peak_gflops, *roofline.gbytes_per_second * *roofline.intensity);
  }
  if (!record.oversubscribed) roofline.efficiency = ratio(record.gflops, roofline.bound_gflops);
}

}  // namespace spmvlab
