#include "runtime/counters/session.hpp"

#include <fmt/core.h>
#include <likwid.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/core/error.hpp"
#include "runtime/counters/shield.hpp"

namespace spmvlab {
namespace {

bool session_is_open = false;

/// likwid reads a socket's counters on one of its CPUs and reports 0 on the others, so the sum has each socket once.
double sum_over_cpus(int group_id, std::optional<int> metric) {
  double sum = 0;
  for (int cpu = 0; metric && cpu < perfmon_getNumberOfThreads(); ++cpu) {
    sum += perfmon_getLastMetric(group_id, *metric, cpu);
  }
  return sum;
}

EventCounts last_counts(int group_id) {
  EventCounts counts;
  counts.seconds = perfmon_getLastTimeOfGroup(group_id);
  counts.constants = {{"inverseClock", 1 / static_cast<double>(timer_getCycleClock())},
                      {"num_numadomains", get_numaTopology()->numberOfNodes},
                      {"num_sockets", get_cpuTopology()->numSockets}};
  for (int event = 0; event < perfmon_getNumberOfEvents(group_id); ++event) {
    std::vector<double>& values = counts.of_cpus[perfmon_getCounterName(group_id, event)];
    values.resize(perfmon_getNumberOfThreads());
    for (int cpu = 0; cpu < std::ssize(values); ++cpu) {
      // Groups list every memory channel that a CPU may have.
      if (const double count = perfmon_getLastResult(group_id, event, cpu); !std::isnan(count)) values[cpu] = count;
    }
  }
  return counts;
}

}  // namespace

std::vector<CounterGroup> local_groups() {
  const Shield shield;
  if (topology_init() != 0 || get_cpuInfo()->short_name == nullptr) return {};
  init_configuration();
  return choose_groups(get_configuration()->groupPath, get_cpuInfo()->short_name);
}

LikwidSession::LikwidSession(std::vector<int> cpus) {
  if (session_is_open) throw std::runtime_error("this process is using the counters already");
  if (cpus.empty()) throw std::runtime_error("no CPUs were given to count on");
  std::sort(cpus.begin(), cpus.end());
  cpus.erase(std::unique(cpus.begin(), cpus.end()), cpus.end());

  const Shield shield;
  shield.widen_binding(cpus);
  groups_ = local_groups();
  for (const int cpu : cpus) {  // likwid indexes its tables with these unchecked
    if (static_cast<uint32_t>(cpu) >= get_cpuTopology()->numHWThreads) {
      throw std::runtime_error(fmt::format("likwid knows no CPU {}", cpu));
    }
  }
  if (perfmon_init(static_cast<int>(cpus.size()), cpus.data()) != 0) {
    throw std::runtime_error("likwid cannot open the counters");
  }
  for (const CounterGroup& group : groups_) {
    ids_.push_back(perfmon_addEventSet(group.name.c_str()));
    if (ids_.back() < 0) {
      perfmon_finalize();
      throw std::runtime_error("likwid cannot set up its group " + group.name);
    }
  }
  session_is_open = true;
}

LikwidSession::~LikwidSession() {
  const Shield shield;
  perfmon_finalize();
  session_is_open = false;
}

std::vector<MetricFormula> LikwidSession::add(const std::string& name) {
  const Shield shield;
  const std::string path = get_configuration()->groupPath;
  const std::string architecture = get_cpuInfo()->short_name;
  if (const auto names = group_names(path, architecture); !std::ranges::contains(names, name)) {
    throw std::runtime_error(
        fmt::format("likwid has no group '{}' for this CPU ({}); it has {}", name, architecture, join(names, ", ")));
  }
  std::vector<MetricFormula> metrics = group_metrics(path, architecture, name);
  if (metrics.empty()) throw std::runtime_error("likwid finds no metrics in its group " + name);
  const int id = perfmon_addEventSet(name.c_str());
  if (id < 0) throw std::runtime_error("likwid cannot set up its group " + name);
  ids_.push_back(id);
  groups_.push_back({name, {}, {}});
  return metrics;
}

bool LikwidSession::start(size_t group) {
  const Shield shield;
  started_ = group;
  return perfmon_setupCounters(ids_[group]) == 0 && perfmon_startCounters() == 0;
}

std::optional<LikwidSession::Totals> LikwidSession::stop() {
  const Shield shield;
  if (perfmon_stopCounters() != 0) return {};
  const int id = ids_[started_];
  const CounterGroup& group = groups_[started_];
  return Totals{1e9 * sum_over_cpus(id, group.gigabytes_metric),
                1e6 * sum_over_cpus(id, group.mflops_metric) * perfmon_getLastTimeOfGroup(id), last_counts(id)};
}

}  // namespace spmvlab
