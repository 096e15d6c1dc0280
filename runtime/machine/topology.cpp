#include "runtime/machine/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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
  for (const Core& core : cores) all.insert(all.end(), core.cpus.begin(), core.cpus.end());
  std::sort(all.begin(), all.end());
  return all;
}

int Topology::cpu_count() const { return static_cast<int>(cpus().size()); }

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

}  // namespace spmvlab
