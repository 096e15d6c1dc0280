#include "experiments/worker/crew_counters.hpp"

namespace spmvlab {
namespace {

Text first_given(const Communicator& world, const std::string& mine) {
  for (const std::string& text : world.gather_all(mine))
    if (!text.empty()) return text;
  return std::nullopt;
}

}  // namespace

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
