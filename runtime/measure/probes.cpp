#include "runtime/measure/probes.hpp"

#include <algorithm>
#include <bit>

#include "kernels/core/parallel.hpp"
#include "runtime/measure/probe_kernels.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kStepBytes = int64_t{64} * kSweepLines;
constexpr int64_t kLeastMemoryBytes = int64_t{256} << 20;
/// Each thread moves at least this much in a step, so that starting the threads does not show.
constexpr int64_t kLeastSweptBytes = int64_t{32} << 20;

}  // namespace

Probes::Probes(std::vector<CacheLevel> caches, int ranks, int64_t memory_bytes)
    : caches_(std::move(caches)), threads_(omp_get_max_threads()), all_threads_(ranks * threads_), memory_(threads_) {
  int64_t inner = 0;
  for (const auto& [name, bytes] : caches_) {
    footprints_.push_back({name, inner == 0 ? bytes / 2 : std::min(bytes / 2 + inner / 2, 4 * inner)});
    inner = bytes;
  }
  footprints_.push_back({"memory", std::min(std::max(8 * inner, kLeastMemoryBytes), memory_bytes / 4)});
}

const CacheLevel& Probes::level_of(int64_t resident_bytes) const {
  const auto holds = [&](const CacheLevel& cache) { return resident_bytes <= cache.bytes; };
  return footprints_[std::ranges::find_if(caches_, holds) - caches_.begin()];
}

SweepShape Probes::shape_for(const Traffic& traffic) const {
  // Three leading bits are enough, and let like cases share a probe.
  const auto bytes = static_cast<uint64_t>(std::min(traffic.resident_bytes, level_of(traffic.resident_bytes).bytes));
  const uint64_t unit = std::max<uint64_t>(std::bit_floor(bytes) / 4, 1);
  const int64_t written = ceil_div(kSweepLines * traffic.written_bytes, std::max<int64_t>(traffic.read_bytes, 1));
  return {static_cast<int64_t>(bytes / unit * unit), static_cast<int>(std::min<int64_t>(written, kSweepLines))};
}

Probe Probes::bandwidth(SweepShape shape) {
  // An odd count keeps the streams out of each other's cache sets.
  const int64_t steps = (std::max<int64_t>(shape.bytes / all_threads_ / kStepBytes, 1) - 1) | 1;
  const int64_t repeats = ceil_div(kLeastSweptBytes, steps * kStepBytes);
  for_each_part(threads_, [&](int thread) {
    if (memory_[thread].bytes() < steps * kStepBytes) memory_[thread] = Buffer<double>(steps * kStepBytes / 8, 1);
  });
  const auto step = [=, this, sweep = SPMVLAB_KERNEL_FOR(usable_isa(), sweep_memory)] {
    for_each_part(threads_, [&](int thread) { sweep(memory_[thread].data(), steps, shape.written_lines, repeats); });
  };
  return {step, static_cast<double>(all_threads_ * steps * repeats * 64 * (kSweepLines + shape.written_lines))};
}

Probe Probes::flops() const {
  static constexpr int64_t kIterations = 50'000;
  const auto spin = SPMVLAB_KERNEL_FOR(usable_isa(), spin_flops);
  return {[spin, threads = threads_] { for_each_part(threads, [&](int) { spin(kIterations); }); },
          spin(1) * kIterations * all_threads_};
}

}  // namespace spmvlab
