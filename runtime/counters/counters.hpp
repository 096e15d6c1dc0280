// Memory traffic and flops from the hardware's counters, through likwid.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/counters/metrics.hpp"

namespace spmvlab {

struct CounterSupport {
  bool available = false;
  std::string reason;  ///< why not; empty if available
  std::string advice;  ///< how to enable counters here; empty if available
};

/// Tries the counters in a child process, because likwid exits or crashes on some machines. Prints nothing.
/// The first call forks, so make it before MPI_Init and any OpenMP region; later calls repeat its answer.
CounterSupport probe_counters();

class LikwidSession;

/// One leader a node holds one of these, on one thread, for the CPUs of all the node's ranks.
class Counters {
 public:
  /// Totals for one call of the work.
  struct Reading {
    /// All traffic of the sockets that hold the CPUs, each counted once. It is as read, however absurd: see trust.hpp.
    std::optional<double> memory_bytes;
    std::optional<double> flops;  ///< double precision, padding and masked lanes included; positive and finite
    std::string reason;           ///< why one is missing
  };
  struct Metrics {
    std::vector<MetricValue> values;
    std::string reason;  ///< why some are missing
  };

  /// `cpus` are OS indexes and may repeat. If counters do not work, no work is called and readings give the reason.
  explicit Counters(const std::vector<int>& cpus, const std::vector<std::string>& further_groups = {});
  ~Counters();
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  /// Calls `work` once for each likwid group that is needed. An exception from `work` is passed on.
  Reading measure(const std::function<void()>& work);
  /// The same for the further groups. `work` does `repeats` products, and the metrics are those of one.
  Metrics read_further_groups(const std::function<void()>& work, int64_t repeats);

 private:
  std::unique_ptr<LikwidSession> session_;
  std::string failure_;
  std::map<size_t, std::vector<MetricFormula>> further_;  ///< by the group's index in the session
  std::vector<std::string> refusals_;                     ///< of further groups
};

}  // namespace spmvlab
