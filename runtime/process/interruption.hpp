// Ctrl-C, SIGTERM and SIGHUP as requests to stop, which the program answers where it can do so tidily.
#pragma once

#include <stdexcept>

namespace spmvlab {

class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int signal);
  /// Ends the program by the signal, so that a shell's loop around it stops too.
  [[noreturn]] void end_program() const;

 private:
  int signal_;
};

/// From now on those signals are only noted, unless they were ignored, as under nohup. A write past `ulimit -f` fails
/// like one to a full disk.
void defer_interruptions();

/// Throws Interrupted if one was noted.
void throw_if_interrupted();

}  // namespace spmvlab
