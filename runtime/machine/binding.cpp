#include "runtime/machine/binding.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sched.h>

#include <stdexcept>

#include "kernels/core/parallel.hpp"
#include "runtime/machine/hwloc_handles.hpp"

namespace spmvlab {
namespace {

void set_team_size(int threads) {
  omp_set_dynamic(0);
  omp_set_num_threads(threads);
  int started = 0;
#pragma omp parallel reduction(+ : started)
  ++started;
  if (started != threads) {
    throw std::runtime_error(
        fmt::format("OpenMP started {} of {} threads; is OMP_THREAD_LIMIT set?", started, threads));
  }
}

}  // namespace

void pin_team(int threads, const std::vector<int>& cpus) {
  if (threads < 1 || (!cpus.empty() && std::ssize(cpus) != threads)) {
    throw std::invalid_argument(fmt::format("cannot pin {} threads to {} CPUs", threads, cpus.size()));
  }
  set_team_size(threads);
  if (cpus.empty()) return;

  static const HwlocTopology node = load_this_node();
  if (!hwloc_topology_is_thissystem(node.get())) {  // binding would succeed and do nothing
    throw std::runtime_error(
        "cannot pin threads: hwloc describes another machine; unset HWLOC_XMLFILE and HWLOC_SYNTHETIC");
  }
  for_each_part(threads, [&](int thread) {
    const std::string complaint = fmt::format("cannot bind thread {} to CPU {}", thread, cpus[thread]);
    const HwlocBitmap cpu = empty_bitmap();
    hwloc_bitmap_only(cpu.get(), cpus[thread]);
    check_hwloc(hwloc_set_cpubind(node.get(), cpu.get(), HWLOC_CPUBIND_THREAD), complaint.c_str());
  });
}

std::vector<int> observe_team() {
  std::vector<int> cpus(omp_get_max_threads());
  for_each_part(static_cast<int>(cpus.size()), [&](int thread) { cpus[thread] = sched_getcpu(); });
  return cpus;
}

}  // namespace spmvlab
