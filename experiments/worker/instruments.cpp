#include "experiments/worker/instruments.hpp"

#include <algorithm>

namespace spmvlab {
namespace {

Text first_given(const Communicator& world, const std::string& mine) {
  for (const std::string& text : world.gather_all(mine))
    if (!text.empty()) return text;
  return std::nullopt;
}

}  // namespace

Probes make_probes(const Crew& crew) {
  return {crew.caches(), crew.world.size(), crew.sum_over_nodes(crew.topology.memory_bytes)};
}

Record::Roofline measure_ceilings(const Crew& crew, Probes& probes) {
  std::vector<Probe> all;
  crew.world.agree([&] {
    for (const CacheLevel& level : probes.footprints()) all.push_back(probes.bandwidth({level.bytes, 0}));
  });
  all.push_back(probes.flops());
  std::vector<Contender> contenders;
  contenders.reserve(all.size());
  for (const Probe& probe : all) contenders.push_back({probe.step});
  const auto samples = time_in_rounds(contenders, {.max_seconds = 0}, crew.stopwatch());

  // A ceiling is what the cores can do when nothing disturbs them: the best sample.
  const auto rate = [&](size_t i) { return all[i].amount / std::ranges::min(samples[i]) / 1e9; };
  Record::Roofline roofline;
  for (size_t i = 0; i + 1 < all.size(); ++i) roofline.ceilings.push_back({probes.footprints()[i].name, rate(i)});
  roofline.peak_gflops = rate(all.size() - 1);
  return roofline;
}

CrewCounters::CrewCounters(const Crew& crew, const std::optional<CounterSupport>& support) : crew_(crew) {
  if (!support) {
    state_.reason = "switched off";
    return;
  }
  state_.reason = first_given(crew.world, support->available ? "" : support->reason);
  if (!state_.reason && crew.node.rank() == 0) counters_.emplace(crew.node_cpus);
  state_.status = state_.reason ? "unavailable" : "measured";
}

void CrewCounters::measure(const Step& step, Record& record) {
  record.counters = state_;
  if (state_.reason) return;
  constexpr double kCountedSeconds = 0.05;  // long enough to drown the traffic of starting and stopping the counters
  const Stopwatch stopwatch = crew_.stopwatch();
  const int64_t repeats = repeats_for(step, kCountedSeconds, stopwatch);

  const int my_runs = counters_ ? counters_->runs() : 0;
  const auto runs = static_cast<int>(crew_.world.max(my_runs));
  Counters::Reading reading{0, 0, ""};
  if (counters_) reading = counters_->measure([&] { stopwatch(step, repeats); });
  for (int run = my_runs; run < runs; ++run) stopwatch(step, repeats);

  const auto for_one_step = [&](const Measured& mine) -> Measured {
    if (crew_.world.any(!mine)) return std::nullopt;
    return crew_.world.sum(*mine) / static_cast<double>(repeats);
  };
  record.traffic.measured_bytes = for_one_step(reading.memory_bytes);
  record.counters.flops = for_one_step(reading.flops);
  record.counters.reason = first_given(crew_.world, reading.reason);
  if (!record.traffic.measured_bytes) record.counters.status = "unavailable";
}

}  // namespace spmvlab
