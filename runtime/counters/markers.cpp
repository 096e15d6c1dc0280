#include "runtime/counters/markers.hpp"

#include <likwid.h>
#include <sched.h>

#include <mutex>
#include <set>

#include "kernels/core/parallel.hpp"
#include "runtime/counters/shield.hpp"
#include "runtime/counters/wrapper.hpp"

namespace spmvlab {
namespace {

/// likwid counts a region on the CPU of the caller, and keeps its tables by CPU, unlocked. So one thread on each CPU
/// makes the call, and they take turns.
bool on_each_cpu(int (*call)(const char*), const std::string& region) {
  std::mutex turn;
  std::set<int> cpus;
  bool all = true;
  for_each_part(omp_get_max_threads(), [&](int) {
    const std::scoped_lock lock(turn);
    if (cpus.insert(sched_getcpu()).second) all &= call(region.c_str()) == 0;
  });
  return all;
}

}  // namespace

// likwid_markerThreadInit is optional, and would pin the threads anew in the order in which they call it.
Markers::Markers() {
  const Shield shield;
  shield.widen_binding(LikwidWrapper::find().counted_cpus);
  likwid_markerInit();
  groups_ = perfmon_getNumberOfGroups();
}

Markers::~Markers() {
  const Shield shield;
  likwid_markerClose();
}

bool Markers::mark(const std::string& region, const std::function<void()>& work) const {
  bool counted = groups_ > 0;
  for (int group = 0; group < groups_; ++group) {
    counted &= on_each_cpu(likwid_markerStartRegion, region);
    work();
    counted &= on_each_cpu(likwid_markerStopRegion, region);
    const Shield shield;
    likwid_markerNextGroup();
  }
  return counted;
}

}  // namespace spmvlab
