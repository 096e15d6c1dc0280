// Turns hwloc's tree into a Topology.
#include <algorithm>
#include <filesystem>
#include <map>

#include "kernels/core/error.hpp"
#include "runtime/machine/hwloc_handles.hpp"
#include "runtime/machine/topology.hpp"

namespace spmvlab {
namespace {

std::vector<hwloc_obj_t> objects(hwloc_topology_t tree, hwloc_obj_type_t type) {
  std::vector<hwloc_obj_t> found;
  for (hwloc_obj_t at = nullptr; (at = hwloc_get_next_obj_by_type(tree, type, at)) != nullptr;) found.push_back(at);
  return found;
}

std::vector<int> allowed_cpus(hwloc_obj_t object, hwloc_const_cpuset_t allowed) {
  std::vector<int> cpus;
  for (int cpu = -1; (cpu = hwloc_bitmap_next(object->cpuset, cpu)) >= 0;) {
    if (hwloc_bitmap_isset(allowed, cpu)) cpus.push_back(cpu);
  }
  return cpus;
}

/// The nearest value of `key` at or above `object`, without the padding of CPUID strings.
std::string inherited_info(hwloc_obj_t object, const char* key) {
  for (; object != nullptr; object = object->parent) {
    if (const char* value = hwloc_obj_get_info_by_name(object, key)) {
      const std::string text = value;
      return text.substr(0, text.find_last_not_of(' ') + 1);
    }
  }
  return "";
}

int package_key(hwloc_topology_t tree, hwloc_obj_t pu) {
  hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(tree, HWLOC_OBJ_PACKAGE, pu);
  return package != nullptr ? static_cast<int>(package->logical_index) : 0;
}

/// The first NUMA node of the nearest ancestor that has memory, so that DRAM and the high-bandwidth memory beside it
/// are one domain. Where a cpuset forbids a CPU's own memory, its package stands in, after all the real domains.
int numa_key(hwloc_topology_t tree, hwloc_obj_t pu) {
  for (hwloc_obj_t at = pu; at != nullptr; at = at->parent) {
    if (at->memory_first_child != nullptr) return static_cast<int>(at->memory_first_child->logical_index);
  }
  return hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_NUMANODE) + package_key(tree, pu);
}

/// hwloc lists kinds slowest first, and gives -1 for a CPU of no known kind, which thereby comes last.
int kind_key(hwloc_topology_t tree, hwloc_obj_t pu) { return -hwloc_cpukinds_get_by_cpuset(tree, pu->cpuset, 0); }

/// Replaces the values of `field` by 0, 1, 2... in the same order, and returns how many there are.
int renumber(std::vector<Core>& cores, int Core::* field) {
  std::map<int, int> numbers;
  for (const Core& core : cores) numbers[core.*field] = 0;
  int count = 0;
  for (auto& [key, number] : numbers) number = count++;
  for (Core& core : cores) core.*field = numbers[core.*field];
  return count;
}

std::vector<Cache> read_caches(hwloc_topology_t tree, hwloc_const_cpuset_t allowed) {
  std::vector<Cache> caches;
  // By depth and not by type: on a lopsided machine one level of cache may lie at several depths.
  for (int depth = hwloc_topology_get_depth(tree) - 1; depth >= 0; --depth) {
    if (!hwloc_obj_type_is_dcache(hwloc_get_depth_type(tree, depth))) continue;
    for (hwloc_obj_t at = nullptr; (at = hwloc_get_next_obj_by_depth(tree, depth, at)) != nullptr;) {
      const auto& cache = at->attr->cache;
      std::vector<int> cpus = allowed_cpus(at, allowed);
      if (cpus.empty()) continue;
      caches.push_back({static_cast<int>(cache.depth), static_cast<int64_t>(cache.size),
                        static_cast<int>(cache.linesize), cache.associativity, std::move(cpus)});
    }
  }
  std::sort(caches.begin(), caches.end(), [](const Cache& a, const Cache& b) {
    return std::pair(a.level, a.cpus[0]) < std::pair(b.level, b.cpus[0]);
  });
  return caches;
}

Topology read(hwloc_topology_t tree, hwloc_const_cpuset_t allowed) {
  Topology node;
  hwloc_obj_t previous_core = nullptr;
  for (hwloc_obj_t pu : objects(tree, HWLOC_OBJ_PU)) {
    if (!hwloc_bitmap_isset(allowed, pu->os_index)) continue;
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(tree, HWLOC_OBJ_CORE, pu);
    if (core == nullptr) core = pu;
    if (core == previous_core) continue;
    previous_core = core;
    node.cores.push_back({allowed_cpus(core, allowed), package_key(tree, pu), numa_key(tree, pu), kind_key(tree, pu)});
    if (node.cpu_model.empty()) node.cpu_model = inherited_info(pu, "CPUModel");
  }
  node.packages = renumber(node.cores, &Core::package);
  node.numa_domains = renumber(node.cores, &Core::numa);
  renumber(node.cores, &Core::kind);
  node.caches = read_caches(tree, allowed);
  node.host = inherited_info(hwloc_get_root_obj(tree), "HostName");
  node.memory_bytes = static_cast<int64_t>(hwloc_get_root_obj(tree)->total_memory);
  return node;
}

Topology read_described(int (*describe)(hwloc_topology_t, const char*), const std::string& text,
                        const std::string& complaint) {
  const HwlocTopology tree = unloaded_topology();
  if (describe(tree.get(), text.c_str()) < 0 || hwloc_topology_load(tree.get()) < 0) throw InputError(complaint);
  return read(tree.get(), hwloc_topology_get_allowed_cpuset(tree.get()));
}

}  // namespace

Topology Topology::local() {
  const HwlocTopology tree = load_this_node();
  // hwloc's allowed set follows cgroups only; taskset shows in the binding.
  const HwlocBitmap allowed = empty_bitmap();
  check_hwloc(hwloc_get_cpubind(tree.get(), allowed.get(), HWLOC_CPUBIND_PROCESS), "cannot read the CPU binding");
  hwloc_bitmap_and(allowed.get(), allowed.get(), hwloc_topology_get_allowed_cpuset(tree.get()));
  return read(tree.get(), allowed.get());
}

Topology Topology::from_xml(const std::string& path) {
  if (!std::filesystem::exists(path)) throw InputError(path + ": no such file");
  return read_described(hwloc_topology_set_xml, path,
                        path + ": not a topology that hwloc can read; write one with 'lstopo FILE.xml'");
}

Topology Topology::synthetic(const std::string& description) {
  return read_described(hwloc_topology_set_synthetic, description,
                        "'" + description + "' is not a synthetic topology that hwloc can read");
}

}  // namespace spmvlab
