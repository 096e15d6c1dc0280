#pragma once

#include <chrono>
#include <string>

namespace spmvlab {

/// Shows on standard error what runs and how long the rest will take: on a terminal in one line that is rewritten,
/// elsewhere in a line for each launch.
class Progress {
 public:
  /// Work is in any unit that is roughly proportional to time.
  Progress(int launches, double work);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void begin(std::string label, double work);
  void refresh() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string line() const;

  bool terminal_;
  int launches_;
  int launch_ = 0;
  double work_;
  double done_ = 0;
  double current_ = 0;
  std::string label_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point launch_start_ = start_;
};

}  // namespace spmvlab
