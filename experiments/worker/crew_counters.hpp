#pragma once

#include <optional>

#include "experiments/worker/crew.hpp"
#include "runtime/counters/counters.hpp"

namespace spmvlab {

/// Hardware counters over all ranks. One rank on each node reads them, since memory counters belong to the socket.
/// All members are collective.
class CrewCounters {
 public:
  /// `support` is empty if counters are switched off.
  CrewCounters(const Crew& crew, const std::optional<CounterSupport>& support);

  /// Notes in `record` the traffic and flops of one `step`, or why there are none.
  void measure(const Step& step, Record& record);
  const Record::Counters& state() const { return state_; }

 private:
  const Crew& crew_;
  Record::Counters state_;
  std::optional<Counters> counters_;
};

}  // namespace spmvlab
