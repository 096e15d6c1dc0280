// Owners of hwloc's objects, for this folder only.
#pragma once

#include <hwloc.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace spmvlab {

using HwlocTopology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;
using HwlocBitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

inline void check_hwloc(int status, const char* action) {
  if (status < 0) throw std::system_error(errno, std::generic_category(), action);
}

inline HwlocBitmap empty_bitmap() { return {hwloc_bitmap_alloc(), hwloc_bitmap_free}; }

inline HwlocTopology unloaded_topology() {
  hwloc_topology_t topology = nullptr;
  check_hwloc(hwloc_topology_init(&topology), "hwloc cannot start");
  return {topology, hwloc_topology_destroy};
}

inline HwlocTopology load_this_node() {
  HwlocTopology topology = unloaded_topology();
  // By default discovery visits every CPU, also those outside a taskset.
  hwloc_topology_set_flags(topology.get(), HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  check_hwloc(hwloc_topology_load(topology.get()), "hwloc cannot read this machine");
  return topology;
}

}  // namespace spmvlab
