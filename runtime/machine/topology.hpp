// What a node is made of, as plain data, so that any node can be planned for from anywhere.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spmvlab {

struct Core {
  std::vector<int> cpus;  ///< OS indexes of its SMT threads
  int package = 0;        ///< from 0 to Topology::packages - 1
  int numa = 0;           ///< from 0 to Topology::numa_domains - 1; not the OS index
  int kind = 0;           ///< 0 is the fastest
};

/// One data or unified cache.
struct Cache {
  int level = 0;
  int64_t bytes = 0;
  int line_bytes = 0;     ///< 0 if unknown
  int ways = 0;           ///< 0 if unknown, -1 if fully associative
  std::vector<int> cpus;  ///< OS indexes of the CPUs that share it
};

struct CacheLevel {
  std::string name;  ///< "L1"
  int64_t bytes = 0;
};

/// Holds only the allowed CPUs, and the cores, caches, domains and packages that have some.
struct Topology {
  /// This node, within the process's cpuset and binding. Call it before `pin_team`, which narrows the binding.
  static Topology local();
  /// The node that `lstopo FILE.xml` described. Throws InputError for a bad file.
  static Topology from_xml(const std::string& path);
  /// A node in hwloc's synthetic notation, such as "pack:2 [numa] l3:1 core:4 pu:2". Throws InputError for bad text.
  static Topology synthetic(const std::string& description);

  std::string host;       ///< empty if unknown
  std::string cpu_model;  ///< empty if unknown
  int packages = 0;
  int numa_domains = 0;
  std::vector<Core> cores;    ///< in hwloc's order, in which neighbours share caches
  std::vector<Cache> caches;  ///< innermost level first
  int64_t memory_bytes = 0;   ///< of all allowed NUMA nodes, with or without CPUs; 0 if unknown

  /// The OS indexes of all CPUs, ascending.
  std::vector<int> cpus() const;
  int cpu_count() const;
  const Core& core_of(int cpu) const;
  /// The same with only the cores that `choice` names: all, fast, slow, or the number of a kind. Throws Unsuitable if
  /// there are none.
  Topology with_cores(const std::string& choice) const;
  /// "1 package, 1 NUMA domain, 14 cores (6 + 8, fastest first), 20 hardware threads, L1 544 KiB, ..."
  std::string summary() const;
  /// For each level, innermost first, the summed capacity of the distinct caches that `cpus` use.
  std::vector<CacheLevel> cache_levels(const std::vector<int>& cpus) const;
  /// The part of each level that is left to a thread on `cpu`, when threads run on all of `running`.
  std::vector<CacheLevel> cache_shares(int cpu, const std::vector<int>& running) const;
};

}  // namespace spmvlab
