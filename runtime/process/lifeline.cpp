#include "runtime/process/lifeline.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <memory>
#include <thread>

namespace spmvlab {

Lifeline::Lifeline(const std::filesystem::path& file) : file_(file, O_RDWR) {
  flock(file_.number(), LOCK_EX | LOCK_NB);
}

void end_with_lifeline(const std::filesystem::path& file) {
  auto held = std::make_unique<Descriptor>(file, O_RDONLY);
  if (flock(held->number(), LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  std::thread([held = std::move(held)] {
    if (TEMP_FAILURE_RETRY(flock(held->number(), LOCK_SH)) == 0) kill(getpid(), SIGKILL);
  }).detach();
}

}  // namespace spmvlab
