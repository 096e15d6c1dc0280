#include "experiments/sweep/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

namespace spmvlab {
namespace {

constexpr const char* kClearLine = "\r\033[K";

}  // namespace

Progress::Progress(int launches, double work)
    : terminal_(isatty(STDERR_FILENO) != 0), launches_(launches), work_(work) {}

Progress::~Progress() {
  if (terminal_) std::cerr << kClearLine;
}

void Progress::begin(std::string label, double work) {
  ++launch_;
  done_ += current_;
  current_ = work;
  label_ = std::move(label);
  launch_start_ = Clock::now();
  if (!terminal_) std::cerr << line() << '\n';
  refresh();
}

void Progress::refresh() const {
  if (!terminal_) return;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  std::cerr << kClearLine + line().substr(0, window.ws_col > 0 ? window.ws_col - 1 : 79);
}

std::string Progress::line() const {
  std::string left;
  if (done_ > 0) {
    const std::chrono::duration<double> rest =
        (launch_start_ - start_) * ((work_ - done_) / done_) - (Clock::now() - launch_start_);
    const int64_t seconds = std::llround(std::max(rest.count(), 1.0));
    left = fmt::format(", about {}:{:02} left", seconds / 60, seconds % 60);
  }
  return fmt::format("[{}/{}{}] {}", launch_, launches_, left, label_);
}

}  // namespace spmvlab
