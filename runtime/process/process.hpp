// A child program, started without a shell, that does not outlive its owner.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spmvlab {

struct ProcessOptions {
  std::map<std::string, std::string> environment = {};  ///< added to ours, replacing variables of the same name
  std::filesystem::path stdout_file = {};               ///< empty: inherited
  std::filesystem::path stderr_file = {};               ///< empty: inherited; it may equal stdout_file
  std::filesystem::path directory = {};                 ///< where the child runs; empty: where we do
  double grace_seconds = 2;                             ///< between SIGTERM and SIGKILL
};

class Process {
 public:
  /// Looks for argv[0] in our PATH, and throws std::system_error, naming it, if it cannot be started. The child reads
  /// from /dev/null. It gets SIGTERM when the calling thread ends, however that happens.
  explicit Process(const std::vector<std::string>& argv, const ProcessOptions& options = {});
  ~Process() { terminate(); }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit status, or 128 + the signal that ended the child; empty if it still runs after the time-out, which may
  /// be 0 or infinite. Later calls give the same status.
  std::optional<int> wait(double timeout_seconds) noexcept;

  /// SIGTERM, which lets a launcher stop its ranks, then SIGKILL after the grace period.
  void terminate() noexcept;

 private:
  pid_t pid_ = -1;
  double grace_seconds_;
  std::optional<int> status_;
};

}  // namespace spmvlab
