// Memory traffic and flops from the hardware's counters, through likwid.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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
  /// Totals for one call of the work. What is present is positive and finite.
  struct Reading {
    std::optional<double> memory_bytes;  ///< all traffic of the sockets that hold the CPUs, each counted once
    std::optional<double> flops;         ///< double precision, padding and masked lanes included
    std::string reason;                  ///< why one is missing
  };

  /// `cpus` are OS indexes and may repeat. If counters do not work, `runs` is 0 and readings give the reason.
  explicit Counters(const std::vector<int>& cpus);
  ~Counters();
  Counters(const Counters&) = delete;
  Counters& operator=(const Counters&) = delete;

  /// Calls `work` exactly `runs()` times, whatever the counters do. An exception from `work` is passed on.
  Reading measure(const std::function<void()>& work);
  /// One for each likwid group that is needed.
  int runs() const;

 private:
  std::unique_ptr<LikwidSession> session_;
  std::string failure_;
};

}  // namespace spmvlab
