#include "experiments/worker/ceilings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

#include "kernels/core/error.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {
namespace {

/// For each thread. Nodes are of one kind if they have equally many of the same CPU.
std::vector<std::string> kind_names(const Crew& crew) {
  const Topology& node = crew.topology;
  const bool hybrid = std::ranges::any_of(node.cores, [](const Core& core) { return core.kind > 0; });
  std::vector<std::string> names;
  for (const int cpu : observe_team())
    names.push_back(fmt::format("{} x {}{}", node.packages, node.cpu_model,
                                hybrid ? fmt::format(", core kind {}", node.core_of(cpu).kind) : ""));
  return names;
}

/// The sum of `values`, one for each thread, over all threads of each of `kinds`.
std::vector<double> sum_by_kind(const Crew& crew, const std::vector<std::string>& names,
                                const std::vector<Record::Kind>& kinds, const std::vector<double>& values) {
  std::vector<double> sums(kinds.size());
  for (size_t kind = 0; kind < kinds.size(); ++kind)
    for (size_t thread = 0; thread < names.size(); ++thread)
      sums[kind] += names[thread] == kinds[kind].name ? values[thread] : 0;
  return crew.world.sum(sums);
}

std::vector<Record::Kind> all_kinds(const Crew& crew, const std::vector<std::string>& names) {
  std::map<std::string, int> cores;
  for (const std::string& lines : crew.world.gather_all(join(names, "\n"))) {
    std::istringstream in(lines);
    for (std::string name; std::getline(in, name);) ++cores[name];
  }
  std::vector<Record::Kind> kinds;
  kinds.reserve(cores.size());
  for (const auto& [name, count] : cores) kinds.push_back({name, count, {}, {}, {}});
  return kinds;
}

}  // namespace

Probes make_probes(const Crew& crew) {
  // Threads that are not pinned use, at any moment, the caches of the CPUs on which they happen to run.
  const std::vector<int> mine = observe_team();
  const std::vector<int> running = crew.cpus_in_use(mine);
  std::vector<std::vector<CacheLevel>> shares;
  size_t depth = SIZE_MAX;
  for (const int cpu : mine)
    depth = std::min(depth, shares.emplace_back(crew.topology.cache_shares(cpu, running)).size());

  std::vector<CacheLevel> levels(static_cast<size_t>(-crew.world.max(-static_cast<double>(depth))));
  for (size_t level = 0; level < levels.size(); ++level) {
    for (const auto& own : shares) levels[level] = {own[level].name, levels[level].bytes + own[level].bytes};
    levels[level].bytes = crew.world.sum(levels[level].bytes);
  }
  return {levels, shares, static_cast<int>(crew.world.sum(std::ssize(mine))),
          free_memory_bytes() / 4 / std::ssize(running)};
}

std::vector<double> total_rates(const Crew& crew, const Probe& probe) {
  std::vector<double> totals;
  totals.reserve(probe.rates.size());
  for (const auto& round : probe.rates) totals.push_back(std::accumulate(round.begin(), round.end(), 0.0));
  return crew.world.sum(totals);
}

std::vector<double> slowest_rates(const Crew& crew, const Probe& probe) {
  std::vector<double> rates;
  rates.reserve(probe.rates.size());
  for (const auto& round : probe.rates) rates.push_back(-crew.world.max(-std::ranges::min(round)));
  return rates;
}

Record::Roofline measure_ceilings(const Crew& crew, Probes& probes) {
  std::vector<Probe> all;
  crew.world.agree([&] {
    for (int level = 0; level < std::ssize(probes.levels()); ++level) all.push_back(probes.bandwidth({level}));
  });
  all.push_back(Probes::flops());
  std::vector<Contender> contenders;
  contenders.reserve(all.size());
  for (Probe& probe : all) contenders.push_back(probe.contender(true));
  time_in_rounds(contenders, {.max_seconds = 0}, crew.stopwatch());

  const std::vector<std::string> names = kind_names(crew);
  Record::Roofline roofline;
  roofline.kinds = all_kinds(crew, names);
  for (size_t i = 0; i < all.size(); ++i) {
    const auto note = [&](auto& ceilings, double rate) {
      if (i + 1 < all.size()) ceilings.ceilings.push_back({probes.levels()[i].name, rate});
      if (i + 1 == all.size()) ceilings.peak_gflops = rate;
    };
    // A ceiling is what the cores can do when nothing disturbs them: the best round.
    const std::vector<double> totals = total_rates(crew, all[i]);
    const auto best = std::ranges::max_element(totals);
    note(roofline, *best);
    const std::vector<double> by_kind = sum_by_kind(crew, names, roofline.kinds, all[i].rates[best - totals.begin()]);
    for (size_t kind = 0; kind < by_kind.size(); ++kind) note(roofline.kinds[kind], by_kind[kind]);
  }
  const std::vector<double> speeds = thread_speeds(0.005);
  roofline.capability_gflops = crew.world.sum(std::accumulate(speeds.begin(), speeds.end(), 0.0));
  return roofline;
}

void share_among_kinds(const Crew& crew, const std::vector<double>& entries, Record& record) {
  std::vector<Record::Kind>& kinds = record.roofline.kinds;
  const std::vector<double> sums = sum_by_kind(crew, kind_names(crew), kinds, entries);
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (size_t kind = 0; total > 0 && kind < kinds.size(); ++kind) kinds[kind].work_share = sums[kind] / total;
}

}  // namespace spmvlab
