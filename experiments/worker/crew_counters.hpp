#pragma once

#include <optional>

#include "experiments/worker/crew.hpp"
#include "runtime/counters/counters.hpp"
#include "runtime/counters/markers.hpp"

namespace spmvlab {

/// Hardware counters over all ranks. One rank on each node reads them, since memory counters belong to the socket.
/// Under likwid-perfctr -m they are left to it, and each case is marked as a region. All members are collective.
class CrewCounters {
 public:
  /// Calibrates the counters on the crew's cores. `support` is empty if counters are switched off.
  CrewCounters(const Crew& crew, const std::optional<CounterSupport>& support,
               const std::vector<std::string>& further_groups);

  /// Notes in `record` the traffic, flops and metrics of one `step`, or why there are none.
  void measure(const Step& step, int64_t working_set_bytes, Record& record);
  /// What holds for every case: the calibration, or why there is none.
  const Record::Counters& state() const { return state_; }

 private:
  void calibrate();
  void mark(const Step& batch, int64_t repeats, Record& record);
  Counters::Reading count(const Step& batch);

  const Crew& crew_;
  Record::Counters state_;
  bool counting_ = false;
  std::optional<Counters> counters_;
  int64_t cache_bytes_ = 0;            ///< of the crew's CPUs on this node
  double sweep_bytes_per_second_ = 0;  ///< likewise
  bool marking_ = false;
  std::optional<Markers> markers_;
  int regions_ = 0;
};

}  // namespace spmvlab
