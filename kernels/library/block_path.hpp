#pragma once

#include <mutex>

#include "kernels/core/block.hpp"
#include "kernels/library/updatable.hpp"

namespace spmvlab {

/// Chooses how a matrix meets several vectors. What `auto` made is best for one, so the first block that would gain
/// has the matrix encoded again, for panels. Any number of threads may call `operator_for`.
class BlockPath {
 public:
  /// `main` itself, or the second encoding, which lasts until `forget`.
  const Operator& operator_for(const Updatable& main, const Block& block);
  /// After the values have changed. What was chosen is built again, with no tuning.
  void forget() { prepared_.op.reset(); }

 private:
  std::mutex mutex_;
  Prepared prepared_;
};

}  // namespace spmvlab
