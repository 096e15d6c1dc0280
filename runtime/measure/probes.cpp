#include "runtime/measure/probes.hpp"

#include <algorithm>
#include <bit>

#include "kernels/catalog.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/measure/probe_kernels.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kStepBytes = int64_t{64} * kSweepLines;
constexpr int64_t kLeastMemoryBytes = int64_t{256} << 20;
/// Each thread moves at least this much in a step, so that reading the clock does not show.
constexpr int64_t kLeastSweptBytes = int64_t{32} << 20;

}  // namespace

Contender Probe::contender(bool judged) {
  const auto step = [this] {
    for_each_part(static_cast<int>(tallies_.size()), [&](int thread) {
      const double begin = omp_get_wtime();
      tallies_[thread].amount += work_(thread);
      tallies_[thread].seconds += omp_get_wtime() - begin;
    });
  };
  const auto note = [this] {
    std::vector<double>& round = rates.emplace_back();
    for (const Tally& tally : tallies_) round.push_back(tally.amount / tally.seconds / 1e9);
  };
  return {step, judged, [this] { std::ranges::fill(tallies_, Tally{}); }, note};
}

Probes::Probes(std::vector<CacheLevel> levels, const std::vector<std::vector<CacheLevel>>& shares, int all_threads,
               int64_t memory_bytes)
    : levels_(std::move(levels)), all_threads_(all_threads), memory_bytes_(memory_bytes), memory_(shares.size()) {
  for (const std::vector<CacheLevel>& own : shares) {
    std::vector<int64_t>& footprints = footprints_.emplace_back();
    int64_t inner = 0;
    for (size_t level = 0; level < levels_.size(); inner = own[level++].bytes)
      footprints.push_back(inner == 0 ? own[level].bytes / 2 : std::min((own[level].bytes + inner) / 2, 4 * inner));
    footprints.push_back(std::min(std::max(8 * inner, kLeastMemoryBytes / all_threads), memory_bytes));
  }
  levels_.push_back({"memory", INT64_MAX});
}

SweepShape Probes::shape_for(const Traffic& traffic) const {
  // What is only streamed out takes no room in a cache.
  const int64_t cached = std::min(traffic.resident_bytes, traffic.read_bytes);
  const auto holds = [&](const CacheLevel& level) { return cached <= level.bytes; };
  const auto level = static_cast<int>(std::ranges::find_if(levels_, holds) - levels_.begin());
  // Three leading bits are enough, and let like cases share a probe. Far past the caches, size matters less and less.
  const int64_t far = std::max(8 * (levels_.size() > 1 ? levels_.end()[-2].bytes : 0), kLeastMemoryBytes);
  const auto bytes = static_cast<uint64_t>(std::min(traffic.resident_bytes, 4 * far) / all_threads_);
  const uint64_t unit = std::max<uint64_t>(std::bit_floor(bytes) / (traffic.resident_bytes > far ? 1 : 4), 1);
  const int64_t written =
      (kSweepLines * traffic.written_bytes + traffic.read_bytes / 2) / std::max<int64_t>(traffic.read_bytes, 1);
  return {level, static_cast<int64_t>(bytes / unit * unit), static_cast<int>(std::min<int64_t>(written, kSweepLines)),
          written > 0 && traffic.bypassing_bytes > traffic.allocated_bytes()};
}

Probe Probes::bandwidth(SweepShape shape) {
  const int64_t step_bytes = kStepBytes + (shape.streaming ? 64 * shape.written_lines : 0);
  const auto steps_of = [this, shape, step_bytes](int thread) {
    const bool sized = shape.most_bytes < INT64_MAX && shape.level + 1 == std::ssize(levels_);
    const int64_t bytes = std::min(sized ? memory_bytes_ : footprints_[thread][shape.level], shape.most_bytes);
    // An odd count keeps the streams out of each other's cache sets.
    return (std::max<int64_t>(bytes / step_bytes, 1) - 1) | 1;
  };
  for_each_part(static_cast<int>(memory_.size()), [&](int thread) {
    if (const int64_t words = steps_of(thread) * step_bytes / 8; memory_[thread].size() < words)
      memory_[thread] = Buffer<double>(words, 1);
  });
  return Probe([=, this, sweep = SPMVLAB_KERNEL_FOR(usable_isa(), sweep_memory)](int thread) {
    const int64_t steps = steps_of(thread);
    const int64_t repeats = ceil_div(kLeastSweptBytes, steps * kStepBytes);
    sweep(memory_[thread].data(), steps, shape.written_lines, shape.streaming, repeats);
    return static_cast<double>(steps * repeats * 64 * (kSweepLines + shape.written_lines));
  });
}

Probe Probes::flops() {
  return Probe([spin = SPMVLAB_KERNEL_FOR(usable_isa(), spin_flops)](int) { return spin(50'000); });
}

Probe Probes::loads() {
  return Probe([](int) { return spin_loads<Isa::portable>(500); });
}

std::vector<double> thread_speeds(double seconds) {
  const Csr a = open_source("stencil27:n=10")->read_all();
  std::vector<double> speeds(omp_get_max_threads());
  for_each_part(static_cast<int>(speeds.size()), [&](int thread) {
    const Prepared plain = Kernel::parse("csr-scalar").prepare(a.view(), {.parts = 1});
    const Buffer<double> x(a.cols, 1);
    Buffer<double> y(a.rows);
    Workspace workspace;
    const double begin = omp_get_wtime();
    int64_t products = 0;
    for (; products == 0 || omp_get_wtime() < begin + seconds; ++products)
      plain.op->multiply({1, x.data(), 0, y.data()}, workspace, {});
    speeds[thread] = static_cast<double>(2 * a.nnz() * products) / (omp_get_wtime() - begin) / 1e9;
  });
  return speeds;
}

}  // namespace spmvlab
