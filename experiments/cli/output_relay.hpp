#pragma once

#include <optional>
#include <thread>

#include "runtime/process/files.hpp"

namespace spmvlab {

/// A named pipe whose bytes go to standard output. mpirun would pass a rank's output on too, but slowly, and it keeps
/// in memory all that a slow reader has not taken yet. If standard output fails, the pipe breaks, which ends its
/// writer.
class OutputRelay {
 public:
  OutputRelay();
  ~OutputRelay() { finish(); }
  OutputRelay(const OutputRelay&) = delete;
  OutputRelay& operator=(const OutputRelay&) = delete;

  std::filesystem::path path() const { return folder_.path() / "output"; }
  /// Once the writer has ended: waits for the last bytes. Returns the errno of a write that failed, or 0.
  int finish();

 private:
  void copy();

  TemporaryDir folder_;
  std::optional<Descriptor> reader_;
  std::optional<Descriptor> idle_writer_;  ///< so that the pipe does not end before the real one has opened it
  int error_ = 0;
  std::thread copier_;
};

}  // namespace spmvlab
