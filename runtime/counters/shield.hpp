#pragma once

#include <sched.h>

#include <array>
#include <csignal>
#include <vector>

namespace spmvlab {

/// Stands around calls into likwid, which prints its errors, moves the calling thread, sets signal handlers and forks.
/// While it lives, standard output and error are discarded; then they, the thread's binding and the handlers return.
class Shield {
 public:
  Shield();
  ~Shield();
  Shield(const Shield&) = delete;
  Shield& operator=(const Shield&) = delete;

  /// Adds `cpus` to the thread's binding meanwhile: likwid takes that binding for all that the process may use.
  void widen_binding(const std::vector<int>& cpus) const;

 private:
  using Mask = std::array<cpu_set_t, 8>;  // Linux is built for up to 8,192 CPUs, and one cpu_set_t holds 1,024
  static constexpr int standard_signals = 32;

  Mask binding_{};
  std::array<struct sigaction, standard_signals> handlers_{};
  int output_;
  int error_;
};

}  // namespace spmvlab
