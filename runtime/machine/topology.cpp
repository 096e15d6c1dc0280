#include "runtime/machine/topology.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "kernels/core/error.hpp"
#include "kernels/core/spec.hpp"

namespace spmvlab {
namespace {

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string capacity(int64_t bytes) {
  const double kib = bytes / 1024.0;
  return kib < 1024 ? fmt::format("{:.4g} KiB", kib) : fmt::format("{:.4g} MiB", kib / 1024);
}

}  // namespace

std::vector<int> Topology::cpus() const {
  std::vector<int> all;
  for (const Core& core : cores) all.append_range(core.cpus);
  std::sort(all.begin(), all.end());
  return all;
}

int Topology::cpu_count() const { return static_cast<int>(cpus().size()); }

const Core& Topology::core_of(int cpu) const {
  const auto found =
      std::ranges::find_if(cores, [&](const Core& core) { return std::ranges::contains(core.cpus, cpu); });
  if (found == cores.end())
    throw std::runtime_error(fmt::format("a thread runs on CPU {}, which is not among those allowed", cpu));
  return *found;
}

Topology Topology::with_cores(const std::string& choice) const {
  if (choice == "all") return *this;
  const int slowest = std::ranges::max(cores, {}, &Core::kind).kind;
  const int kind = choice == "slow" ? slowest : static_cast<int>(to_integer(choice).value_or(0));
  if (kind > slowest) throw Unsuitable(fmt::format("{} has no cores of kind {}", host, kind));
  Topology some = *this;
  std::erase_if(some.cores, [&](const Core& core) { return core.kind != kind; });
  // Domains that have lost all their cores drop out of the numbering.
  std::map<int, int> domains;
  for (Core& core : some.cores) core.numa = domains.try_emplace(core.numa, domains.size()).first->second;
  some.numa_domains = static_cast<int>(domains.size());
  return some;
}

std::string Topology::summary() const {
  std::string text = fmt::format("{}, {}, {}", counted(packages, "package"), counted(numa_domains, "NUMA domain"),
                                 counted(cores.size(), "core"));
  std::vector<int> cores_of_kind;
  for (const Core& core : cores) {
    cores_of_kind.resize(std::max<size_t>(cores_of_kind.size(), core.kind + 1));
    ++cores_of_kind[core.kind];
  }
  if (cores_of_kind.size() > 1) text += fmt::format(" ({}, fastest first)", fmt::join(cores_of_kind, " + "));
  text += ", " + counted(cpu_count(), "hardware thread");
  for (const CacheLevel& level : cache_levels(cpus()))
    text += fmt::format(", {} {}", level.name, capacity(level.bytes));
  return text;
}

std::vector<CacheLevel> Topology::cache_levels(const std::vector<int>& cpus) const {
  std::map<int, int64_t> bytes_of_level;
  for (const Cache& cache : caches) {
    if (std::find_first_of(cache.cpus.begin(), cache.cpus.end(), cpus.begin(), cpus.end()) != cache.cpus.end()) {
      bytes_of_level[cache.level] += cache.bytes;
    }
  }
  std::vector<CacheLevel> levels;
  for (const auto& [level, bytes] : bytes_of_level) {
    if (bytes > 0) levels.push_back({fmt::format("L{}", level), bytes});  // some firmware gives no sizes
  }
  return levels;
}

std::vector<CacheLevel> Topology::cache_shares(int cpu, const std::vector<int>& running) const {
  std::vector<CacheLevel> shares;
  for (const Cache& cache : caches) {
    const auto uses = [&](int other) { return std::ranges::contains(cache.cpus, other); };
    if (cache.bytes > 0 && uses(cpu))
      shares.push_back(
          {fmt::format("L{}", cache.level), cache.bytes / std::max<int64_t>(std::ranges::count_if(running, uses), 1)});
  }
  return shares;
}

}  // namespace spmvlab
