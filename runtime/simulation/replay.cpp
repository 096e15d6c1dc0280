#include "runtime/simulation/replay.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/range.hpp"
#include "runtime/simulation/lru_cache.hpp"

namespace spmvlab {
namespace {

/// Sampling stops at this many lines, whose counting error is far below a percent.
constexpr int64_t kEnoughLines = 1 << 17;
constexpr int kUsualWays = 8;
/// More ways than this behave alike, and cost time.
constexpr int kMostWays = 32;
/// Arrays and streams lie this many lines apart. It is odd, so that they start in different sets.
constexpr uint64_t kRegionLines = (uint64_t{1} << 52) + 12345;

/// One thread's way through the caches.
class Walker {
 public:
  Walker(const Trace& trace, uint64_t region, std::vector<LruCache*> caches, int one_in, int line_bytes)
      : trace_(trace), caches_(std::move(caches)), one_in_(one_in), sampled_bytes_(one_in * line_bytes) {
    const int64_t stored = trace.streamed.allocated_bytes();
    streams_[0] = stream_of(trace.streamed.read_bytes - stored, region, false);
    streams_[1] = stream_of(stored, region + kRegionLines / 8192 + 77, true);
  }

  int64_t lines() const { return std::ssize(trace_.kept) + streams_[0].lines + streams_[1].lines; }

  /// Goes on to this share of the product.
  void advance(double share, std::vector<LevelTraffic>& levels) {
    const double position = share * static_cast<double>(trace_.accesses);
    for (; next_ < trace_.kept.size() && static_cast<double>(trace_.kept[next_].position) < position; ++next_) {
      const Trace::Access& at = trace_.kept[next_];
      const uint64_t line = static_cast<uint64_t>(at.array) * kRegionLines + at.line / one_in_;
      access(line, {sampled_bytes_, at.written ? sampled_bytes_ : 0, at.array == Trace::Array::x ? sampled_bytes_ : 0},
             levels);
    }
    for (Stream& stream : streams_)
      for (; static_cast<double>(stream.done) < share * static_cast<double>(stream.lines); ++stream.done)
        access(stream.first + stream.done, stream.each, levels);
  }

 private:
  struct Stream {
    uint64_t first = 0;
    int64_t lines = 0;
    LevelTraffic each = {};
    int64_t done = 0;
  };

  Stream stream_of(int64_t bytes, uint64_t first, bool written) const {
    if (bytes <= 0) return {};
    const int64_t lines = ceil_div(bytes, std::llround(sampled_bytes_));
    const double each = static_cast<double>(bytes) / static_cast<double>(lines);
    return {first, lines, {each, written ? each : 0, 0}};
  }

  /// A line that is fetched to be written goes back once.
  void access(uint64_t line, const LevelTraffic& cost, std::vector<LevelTraffic>& levels) {
    for (size_t level = 0; level < caches_.size() && !caches_[level]->access(line); ++level) {
      levels[level].read_bytes += cost.read_bytes;
      levels[level].written_bytes += cost.written_bytes;
      levels[level].x_bytes += cost.x_bytes;
    }
  }

  const Trace& trace_;
  std::vector<LruCache*> caches_;
  int one_in_;
  double sampled_bytes_;
  Stream streams_[2];
  size_t next_ = 0;
};

}  // namespace

CacheSimulation::CacheSimulation(const Topology& node, const std::vector<int>& cpus, const std::vector<int>& running,
                                 int64_t expected_lines)
    : paths_(cpus.size()) {
  if (!node.caches.empty() && node.caches[0].line_bytes >= 8)
    line_bytes_ = static_cast<int>(std::bit_floor<unsigned>(node.caches[0].line_bytes));
  auto one_in = static_cast<int64_t>(std::bit_floor<uint64_t>(std::max<int64_t>(expected_lines / kEnoughLines, 1)));
  for (const Cache& cache : node.caches) {
    const auto uses = [&](int cpu) { return std::ranges::contains(cache.cpus, cpu); };
    const int64_t own = std::ranges::count_if(cpus, uses);
    if (cache.bytes <= 0 || own == 0) continue;
    for (size_t thread = 0; thread < cpus.size(); ++thread)
      if (uses(cpus[thread])) paths_[thread].push_back(static_cast<int>(caches_.size()));
    const int ways = cache.ways == 0 ? kUsualWays : std::min<int>(cache.ways < 0 ? kMostWays : cache.ways, kMostWays);
    const int64_t lines = cache.bytes / line_bytes_ * own / std::max(own, std::ranges::count_if(running, uses));
    caches_.push_back({std::max<int64_t>(lines / ways, 1), ways});
    while (one_in > 1 && caches_.back().sets % one_in != 0 && caches_.back().sets < 32 * one_in) one_in /= 2;
  }
  one_in_ = static_cast<int>(one_in);
}

std::vector<LevelTraffic> CacheSimulation::replay(const StageTraces& stages) const {
  std::vector<LruCache> caches;
  caches.reserve(caches_.size());
  for (const auto [sets, ways] : caches_) caches.emplace_back(sets / one_in_, ways);
  const size_t depth = std::ranges::min_element(paths_, {}, &std::vector<int>::size)->size();

  std::vector<LevelTraffic> levels;
  for (int product = 0; product < 2; ++product) {  // the first only warms the caches
    levels.assign(depth, {});
    uint64_t region = 3 * kRegionLines;
    for (const std::vector<Trace>& stage : stages) {
      std::vector<Walker> walkers;
      int64_t turns = 1;
      for (size_t part = 0; part < stage.size(); ++part, region += kRegionLines / 4096 + 331) {
        std::vector<LruCache*> path(depth);
        for (size_t level = 0; level < depth; ++level) path[level] = &caches[paths_[part % paths_.size()][level]];
        turns = std::max(turns, walkers.emplace_back(stage[part], region, path, one_in_, line_bytes_).lines() / 2);
        for (LevelTraffic& level : levels)
          level.written_bytes += static_cast<double>(stage[part].streamed.bypassing_bytes);
      }
      // The threads of a stage take turns, and all end together.
      for (int64_t turn = 1; turn <= turns; ++turn)
        for (Walker& walker : walkers) walker.advance(static_cast<double>(turn) / static_cast<double>(turns), levels);
    }
  }
  return levels;
}

}  // namespace spmvlab
