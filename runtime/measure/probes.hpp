// Bandwidth and flop probes, run by the calling OpenMP team on whatever cores it is pinned to.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "kernels/core/operator.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/measure/rounds.hpp"

namespace spmvlab {

/// A sweep over some memory, of which a share is written.
struct SweepShape {
  int64_t bytes = 0;  ///< over all threads of all ranks
  int written_lines = 0;

  auto operator<=>(const SweepShape&) const = default;
};

struct Probe {
  Step step;
  double amount = 0;  ///< the bytes or flops of one step, over all ranks
};

class Probes {
 public:
  /// `caches` and `memory_bytes` are those of all `ranks` together.
  Probes(std::vector<CacheLevel> caches, int ranks, int64_t memory_bytes);

  /// The caches and then "memory", each with a footprint that lies well inside it and well outside the level before.
  const std::vector<CacheLevel>& footprints() const { return footprints_; }
  /// The innermost level that holds this many bytes.
  const CacheLevel& level_of(int64_t resident_bytes) const;
  /// The sweep whose bandwidth bounds this traffic: as large a share of it writes, since reads and writes may travel
  /// side by side, and it is no larger, since inner levels hold some of a footprint that only just overflows them.
  SweepShape shape_for(const Traffic& traffic) const;

  Probe bandwidth(SweepShape shape);
  Probe flops() const;

 private:
  std::vector<CacheLevel> caches_;
  std::vector<CacheLevel> footprints_;
  int threads_;
  int all_threads_;
  std::vector<Buffer<double>> memory_;  ///< one for each thread
};

}  // namespace spmvlab
