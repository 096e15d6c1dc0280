#include "experiments/cli/output_relay.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <vector>

namespace spmvlab {

OutputRelay::OutputRelay() {
  if (mkfifo(path().c_str(), S_IRUSR | S_IWUSR) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make " + path().string());
  reader_.emplace(path(), O_RDONLY | O_NONBLOCK);  // or opening would wait for a writer
  idle_writer_.emplace(path(), O_WRONLY);
  fcntl(reader_->number(), F_SETFL, O_RDONLY);
  copier_ = std::thread([this] { copy(); });
}

int OutputRelay::finish() {
  idle_writer_.reset();
  if (copier_.joinable()) copier_.join();
  return error_;
}

void OutputRelay::copy() {
  // A reader that leaves early must not end this process before it has cleaned up.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  std::vector<char> bytes(1 << 16);
  for (ssize_t count = 0; error_ == 0 && (count = read(reader_->number(), bytes.data(), bytes.size())) > 0;) {
    for (ssize_t done = 0, written = 0; error_ == 0 && done < count; done += written)
      if (written = write(STDOUT_FILENO, bytes.data() + done, count - done); written < 0) error_ = errno;
  }
  reader_.reset();
}

}  // namespace spmvlab
