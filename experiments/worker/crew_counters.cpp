#include "experiments/worker/crew_counters.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <sstream>

#include "kernels/core/buffer.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/counters/trust.hpp"
#include "runtime/counters/wrapper.hpp"
#include "runtime/measure/probe_kernels.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {
namespace {

constexpr double kCountedSeconds = 0.05;  // long enough to drown the traffic of starting and stopping the counters
constexpr int kCalibrationTries = 3;      // another program's burst of traffic must not condemn the counters

Text first_given(const Communicator& world, const std::string& mine) {
  for (const std::string& text : world.gather_all(mine))
    if (!text.empty()) return text;
  return std::nullopt;
}

void add_reason(Record::Counters& counters, const Text& reason) {
  if (reason && reason != counters.reason)
    counters.reason = counters.reason ? *counters.reason + "; " + *reason : reason;
}

/// Gives `lead` a step that runs `batch` on all ranks. Each may call it as often as its own groups need, or never.
void in_step(const Communicator& world, const Step& batch, const std::function<void(const Step&)>& lead) {
  lead([&] {
    world.any(true);
    batch();
  });
  while (world.any(false)) batch();
}

/// Reads each line of its memory and writes it back, once. With one pass between barriers, threads that take turns on
/// a CPU find no more in the caches than others do.
class KnownSweep {
 public:
  explicit KnownSweep(int64_t bytes_of_thread)
      : steps_(ceil_div(bytes_of_thread, kStepBytes) | 1), memory_(omp_get_max_threads()) {
    for_each_part(threads(), [&](int thread) { memory_[thread] = Buffer<double>(steps_ * kStepBytes / 8, 1); });
  }

  void run() {
    const auto sweep = SPMVLAB_KERNEL_FOR(usable_isa(), sweep_memory);
    for_each_part(threads(), [&](int thread) { sweep(memory_[thread].data(), steps_, kSweepLines, false, 1); });
  }
  double traffic_bytes() const { return static_cast<double>(2 * steps_ * kStepBytes * threads()); }

 private:
  static constexpr int64_t kStepBytes = int64_t{64} * kSweepLines;
  int threads() const { return static_cast<int>(memory_.size()); }

  int64_t steps_;
  std::vector<Buffer<double>> memory_;
};

std::vector<Record::Metric> gather_metrics(const Communicator& world, const std::vector<MetricValue>& mine) {
  std::string lines;
  for (const MetricValue& metric : mine)
    lines += fmt::format("{}\n{}\n{}\n{:d}\n", metric.group, metric.name, metric.value, metric.adds_up);
  std::vector<MetricValue> all;
  std::istringstream in(join(world.gather_all(lines), ""));
  for (std::array<std::string, 4> field;
       std::ranges::all_of(field, [&](std::string& to) { return !!std::getline(in, to); });)
    all.push_back({field[0], field[1], std::stod(field[2]), field[3] == "1"});
  std::vector<Record::Metric> metrics;
  for (const MetricValue& metric : over_nodes(all)) metrics.push_back({metric.group, metric.name, metric.value});
  return metrics;
}

}  // namespace

CrewCounters::CrewCounters(const Crew& crew, const std::optional<CounterSupport>& support,
                           const std::vector<std::string>& further_groups)
    : crew_(crew) {
  if (!support) {
    state_.reason = "switched off";
    return;
  }
  state_.status = "unavailable";
  const std::string marker_file = LikwidWrapper::find().marker_file;
  marking_ = crew.world.any(!marker_file.empty());
  // Ranks under one likwid-perfctr would reset each other's counters and overwrite each other's file.
  const auto files = crew.node.gather_all(marker_file);
  if (!marker_file.empty() && std::ranges::find(files, marker_file) - files.begin() == crew.node.rank())
    markers_.emplace();

  state_.reason = first_given(crew.world, support->available ? "" : support->reason);
  counting_ = !state_.reason;
  if (!counting_) return;
  if (crew.node.rank() == 0) counters_.emplace(crew.node_cpus, further_groups);
  for (const CacheLevel& level : crew.topology.cache_levels(crew.node_cpus)) cache_bytes_ += level.bytes;
  calibrate();
}

Counters::Reading CrewCounters::count(const Step& batch) {
  Counters::Reading reading{0, 0, ""};
  in_step(crew_.world, batch, [&](const Step& all_ranks) {
    if (counters_) reading = counters_->measure(all_ranks);
  });
  return reading;
}

// Each node is judged alone: one that reads zero and one that reads double would be right together.
void CrewCounters::calibrate() {
  const Communicator& world = crew_.world;
  const int64_t footprint = calibration_footprint(cache_bytes_);
  if (world.any(footprint > free_memory_bytes() / 2)) {
    state_.status = "untrusted";
    state_.reason =
        fmt::format("the calibration needs {:.3g} bytes, over half of the free memory", static_cast<double>(footprint));
    return;
  }
  const int64_t threads = crew_.node.sum(int64_t{omp_get_max_threads()});
  std::optional<KnownSweep> sweep;
  world.agree([&] { sweep.emplace(footprint / threads); });
  const double known_bytes = crew_.node.sum(sweep->traffic_bytes());
  const Step batch = [&] {
    world.barrier();
    const double seconds = crew_.node.max(time_here([&] { sweep->run(); }, 1));
    sweep_bytes_per_second_ = std::max(sweep_bytes_per_second_, known_bytes / seconds);
  };
  batch();

  for (int tries = 0; tries < kCalibrationTries && state_.status != "measured"; ++tries) {
    const Counters::Reading reading = count(batch);
    if (world.any(!reading.memory_bytes)) {
      state_ = {"unavailable", first_given(world, reading.memory_bytes ? "" : reading.reason), {}};
      return;
    }
    state_.reason = first_given(world, counters_ ? calibration_fault(*reading.memory_bytes, known_bytes) : "");
    state_.status = state_.reason ? "untrusted" : "measured";
    const double ratio = counters_ ? *reading.memory_bytes / known_bytes : 1;
    const double highest = world.max(ratio);
    const double lowest = -world.max(-ratio);
    state_.calibration = highest - 1 > 1 - lowest ? highest : lowest;
    if (world.any(!std::isfinite(ratio))) state_.calibration.reset();
  }
}

void CrewCounters::mark(const Step& batch, int64_t repeats, Record& record) {
  const std::string label =
      fmt::format("{}/{}x{}/{}", record.matrix.name.substr(0, 24), record.ranks, record.threads, record.kernel);
  const std::string region = region_name(regions_++, label, repeats);
  bool counted = false;
  in_step(crew_.world, batch, [&](const Step& all_ranks) { counted = markers_ && markers_->mark(region, all_ranks); });
  add_reason(record.counters, fmt::format("its region {} holds {} products{}", region, repeats,
                                          crew_.world.any(!counted) ? ", but misses some of the threads" : ""));
}

void CrewCounters::measure(const Step& step, int64_t working_set_bytes, Record& record) {
  record.counters = state_;
  if (!counting_ && !marking_) return;
  const Communicator& world = crew_.world;
  const Stopwatch stopwatch = crew_.stopwatch();
  const int64_t repeats = repeats_for(step, kCountedSeconds, stopwatch);
  double seconds = 0;
  const Step batch = [&] { seconds = std::max(seconds, stopwatch(step, repeats)); };
  if (marking_) {
    mark(batch, repeats, record);
    return;
  }

  const Counters::Reading reading = count(batch);
  const auto for_one_step = [&](const Measured& mine) -> Measured {
    if (world.any(!mine)) return std::nullopt;
    return world.sum(*mine) / static_cast<double>(repeats);
  };
  record.counters.flops = for_one_step(reading.flops);
  if (const Measured bytes = for_one_step(reading.memory_bytes); state_.status == "measured") {
    const bool overflows = working_set_bytes > 2 * world.sum(counters_ ? cache_bytes_ : 0);
    record.counters.reason = first_given(
        world,
        bytes && counters_ ? reading_fault({*reading.memory_bytes, seconds, sweep_bytes_per_second_, overflows}) : "");
    if (!bytes) record.counters.status = "unavailable";
    if (record.counters.reason) record.counters.status = "untrusted";
    if (record.counters.status == "measured") record.traffic.measured_bytes = bytes;
  }
  add_reason(record.counters, first_given(world, reading.reason));

  Counters::Metrics metrics;
  in_step(world, batch, [&](const Step& all_ranks) {
    if (counters_) metrics = counters_->read_further_groups(all_ranks, repeats);
  });
  record.counters.metrics = gather_metrics(world, metrics.values);
  add_reason(record.counters, first_given(world, metrics.reason));
}

}  // namespace spmvlab
