// Replays the traces of a product through a node's caches, which gives the traffic of each level without counters.
#pragma once

#include <vector>

#include "kernels/core/trace.hpp"
#include "runtime/machine/topology.hpp"

namespace spmvlab {

/// What comes from a level, and what goes back to it, in one product that follows another.
struct LevelTraffic {
  double read_bytes = 0;
  double written_bytes = 0;
  double x_bytes = 0;  ///< of those read
};

class CacheSimulation {
 public:
  /// Threads run on `cpus`. `running` has the CPU of every thread on the node; those of other ranks take their share of
  /// a cache away. `expected_lines` is about how many a product touches, or 0 to simulate them all.
  CacheSimulation(const Topology& node, const std::vector<int>& cpus, const std::vector<int>& running,
                  int64_t expected_lines);

  int one_in() const { return one_in_; }
  Trace blank_trace(int64_t vectors = 1) const { return {line_bytes_, one_in_, vectors}; }
  /// The misses of each level, innermost first: the last is the traffic of main memory.
  std::vector<LevelTraffic> replay(const StageTraces& stages) const;

 private:
  struct Geometry {
    int64_t sets;
    int ways;
  };

  int line_bytes_ = 64;
  int one_in_ = 1;
  std::vector<Geometry> caches_;
  std::vector<std::vector<int>> paths_;  ///< for each thread, its place in `caches_` at each level
};

}  // namespace spmvlab
