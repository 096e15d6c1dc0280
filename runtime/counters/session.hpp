// likwid's perfmon module, set up for some CPUs. It may exit or crash where probe_counters() has not succeeded.
#pragma once

#include <vector>

#include "runtime/counters/groups.hpp"

namespace spmvlab {

class LikwidSession {
 public:
  /// Summed over the CPUs; 0 for what the group does not measure.
  struct Totals {
    double bytes = 0;
    double flops = 0;
    EventCounts events;
  };

  /// Throws std::runtime_error if likwid refuses, or if another session is open: its state is global.
  explicit LikwidSession(std::vector<int> cpus);
  ~LikwidSession();
  LikwidSession(const LikwidSession&) = delete;
  LikwidSession& operator=(const LikwidSession&) = delete;

  /// Those for memory traffic and flops, and then any that were added.
  const std::vector<CounterGroup>& groups() const { return groups_; }
  /// Appends a group to them, and returns its metrics. Throws std::runtime_error if likwid lacks or refuses it.
  std::vector<MetricFormula> add(const std::string& name);
  /// Programs and starts the group with this index, and says whether that worked.
  bool start(size_t group);
  /// Stops the group that was started. Empty if the counters cannot be read.
  std::optional<Totals> stop();

 private:
  std::vector<CounterGroup> groups_;
  std::vector<int> ids_;  ///< likwid's, one a group
  size_t started_ = 0;
};

/// The groups for the CPU of this node; none if likwid does not know it.
std::vector<CounterGroup> local_groups();

}  // namespace spmvlab
