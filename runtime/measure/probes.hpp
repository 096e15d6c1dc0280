// Bandwidth and flop probes, run by the calling OpenMP team on whatever cores it is pinned to.
#pragma once

#include <omp.h>

#include <compare>
#include <vector>

#include "kernels/core/operator.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/measure/rounds.hpp"

namespace spmvlab {

/// Equal work for every thread. Each times itself, so that on unlike cores the rates add up to what all can do.
class Probe {
 public:
  /// `work(thread)` returns the bytes or flops that it got through.
  explicit Probe(std::function<double(int thread)> work) : work_(std::move(work)), tallies_(omp_get_max_threads()) {}

  /// It refers to this object, which must stay where it is.
  Contender contender(bool judged);

  std::vector<std::vector<double>> rates;  ///< for each round and thread, in 10^9 a second

 private:
  struct alignas(64) Tally {
    double amount = 0;
    double seconds = 0;
  };

  std::function<double(int)> work_;
  std::vector<Tally> tallies_;
};

/// A sweep over some memory, of which a share is written.
struct SweepShape {
  int level = 0;
  int64_t most_bytes = INT64_MAX;  ///< for each thread
  int written_lines = 0;
  bool streaming = false;

  auto operator<=>(const SweepShape&) const = default;
};

class Probes {
 public:
  /// `levels` are the caches of all `all_threads` together, and `shares[thread][level]` each own thread's part.
  /// A thread may take `memory_bytes` for the sweep of main memory.
  Probes(std::vector<CacheLevel> levels, const std::vector<std::vector<CacheLevel>>& shares, int all_threads,
         int64_t memory_bytes);

  /// The caches, and then "memory".
  const std::vector<CacheLevel>& levels() const { return levels_; }
  /// The sweep whose bandwidth bounds this traffic, in the innermost level that holds it. As large a share of it
  /// writes, since reads and writes may travel side by side, and it is no larger, since inner levels hold some of a
  /// footprint that only just overflows them.
  SweepShape shape_for(const Traffic& traffic) const;

  Probe bandwidth(SweepShape shape);
  static Probe flops();
  static Probe loads();

 private:
  std::vector<CacheLevel> levels_;
  int all_threads_;
  int64_t memory_bytes_;
  std::vector<std::vector<int64_t>>
      footprints_;  ///< for each thread: well inside each level, and outside the one before
  std::vector<Buffer<double>> memory_;
};

/// The GFLOP/s of each thread on a small plain CSR product of its own, with all at work for `seconds`.
std::vector<double> thread_speeds(double seconds);

}  // namespace spmvlab
