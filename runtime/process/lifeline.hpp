// Ends workers with the program that wants them, even if a script or a launcher between the two passes no signal on.
#pragma once

#include "runtime/process/files.hpp"

namespace spmvlab {

/// A lock on an existing file, which goes with the object or with its process, however that ends.
class Lifeline {
 public:
  explicit Lifeline(const std::filesystem::path& file);

 private:
  Descriptor file_;
};

/// Kills this process when another's Lifeline on the file goes. A thread sleeps until then. Does nothing if no lock is
/// seen, as on a file system whose locks do not reach other nodes.
void end_with_lifeline(const std::filesystem::path& file);

}  // namespace spmvlab
