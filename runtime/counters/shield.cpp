#include "runtime/counters/shield.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace spmvlab {
namespace {

/// Points `descriptor` at /dev/null, and returns a copy of what it was.
int silence(int descriptor) {
  std::fflush(nullptr);
  const int saved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (null < 0) return saved;
  dup2(null, descriptor);
  close(null);
  return saved;
}

void restore(int descriptor, int saved) {
  std::fflush(nullptr);
  if (saved < 0) return;  // the program was started with it closed
  dup2(saved, descriptor);
  close(saved);
}

std::atomic<int> shields = 0;

/// likwid tries the rdpmc instruction in a child that ends with exit(). Our exit handlers are not for that child, and
/// the one of LLVM's OpenMP would wait for ever for threads that it lacks. The latest handler runs first.
void skip_exit_handlers() {
  if (shields > 0) on_exit([](int status, void*) { _exit(status); }, nullptr);
}

}  // namespace

Shield::Shield() : output_(silence(STDOUT_FILENO)), error_(silence(STDERR_FILENO)) {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, skip_exit_handlers);
  ++shields;
  sched_getaffinity(0, sizeof binding_, binding_.data());
  for (int signal = 1; signal < standard_signals; ++signal) sigaction(signal, nullptr, &handlers_[signal]);
}

Shield::~Shield() {
  --shields;
  for (int signal = 1; signal < standard_signals; ++signal) sigaction(signal, &handlers_[signal], nullptr);
  sched_setaffinity(0, sizeof binding_, binding_.data());
  restore(STDOUT_FILENO, output_);
  restore(STDERR_FILENO, error_);
}

void Shield::widen_binding(const std::vector<int>& cpus) const {
  Mask wider = binding_;
  for (const int cpu : cpus) CPU_SET_S(cpu, sizeof wider, wider.data());
  sched_setaffinity(0, sizeof wider, wider.data());
}

}  // namespace spmvlab
