#include "runtime/process/interruption.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>

namespace spmvlab {
namespace {

std::atomic<int> noted_signal = 0;

void note(int signal) {
  if (signal != SIGXFSZ) noted_signal = signal;
}

}  // namespace

Interrupted::Interrupted(int signal)
    : std::runtime_error("stopped by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")"),
      signal_(signal) {}

void Interrupted::end_program() const {
  std::signal(signal_, SIG_DFL);
  std::raise(signal_);
  std::_Exit(128 + signal_);  // a container's first process survives its own signal
}

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ})
    if (std::signal(signal, note) == SIG_IGN) std::signal(signal, SIG_IGN);
}

void throw_if_interrupted() {
  if (noted_signal != 0) throw Interrupted(noted_signal);
}

}  // namespace spmvlab
