#include "kernels/tuner/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

// Rough figures for any recent core.
constexpr double kMemoryBytesPerCycle = 5;
constexpr double kCacheBytesPerCycle = 25;
constexpr double kGatherCycles = 1;
constexpr double kScatterCycles = 1.5;
constexpr double kStripCycles = 0.5;
constexpr double kFirstLevelLines = 512;
/// Starting a team takes about as long as a thread needs for this many entries.
constexpr int64_t kEntriesWorthAThread = 10'000;

double footprint_bytes(const CsrView& a) { return csr_bytes(a) + 8 * static_cast<double>(a.cols); }

bool exceeds_cache(const CsrView& a, const Target& target) {
  return footprint_bytes(a) > static_cast<double>(target.last_cache_bytes);
}

class Model {
 public:
  Model(const CsrView& a, const Features& features, const Target& target)
      : a_(a),
        f_(features),
        from_memory_(exceeds_cache(a, target)),
        serial_(target.parts > 1 && a.nnz() + a.rows < kEntriesWorthAThread),
        row_(std::max(f_.mean_row, 0.5)),
        value_(f_.few_values ? 2 : 8),
        group_(1 / std::max(1 - f_.in_like_rows, 1.0 / 6)),
        slice_bytes_(value_ + (f_.window_columns > 65536 ? 4 : 2) / group_ + 3 / row_),
        miss_(x_miss_cycles(target)) {}

  std::vector<Candidate> all() {
    const double mirror_bytes = 5.2 + 12 / row_;
    const double mirror_work = (kGatherCycles + kScatterCycles) / 2 / group_ + 0.2;
    if (f_.block_bytes > 0 && footprint_bytes(a_) > kSecondLevelBytes) {
      const double work = f_.block_bytes / 8 * kGatherCycles / group_;
      if (f_.symmetric) rank(Spec::parse("bcsr:triangles=one"), 0.56 * f_.block_bytes, work, miss_);
      if (from_memory_) rank(Spec::parse("bcsr"), f_.block_bytes, work, miss_);
    }
    // CPUs differ in whether memory serves them one stream faster, or several.
    for (const std::string streams : {"streams=rows", "streams=one"}) {
      add("packed:" + streams, slice_bytes_, kGatherCycles / group_, miss_);
      if (f_.symmetric) add("packed:triangles=one," + streams, mirror_bytes, mirror_work, miss_);
      if (!from_memory_ || group_ <= 2.5) break;
    }

    if (f_.on_diagonals >= 0.3) {
      const double stored = f_.on_diagonals / f_.diagonal_fill;
      const double rest = 1 - f_.on_diagonals;
      const double work = stored * kStripCycles + rest * kGatherCycles;
      const double shared = f_.few_values && f_.diagonal_fill > 0.9 ? 0.1 : 1;
      add("diagonals", 8 * stored * shared + rest * slice_bytes_, work, rest * miss_);
      if (f_.symmetric)
        add("diagonals:triangles=one,fill=3", 4 * stored + 4 / row_ + rest * slice_bytes_, work, rest * miss_);
    }
    // Passes over a few bands bring x into the first-level cache, as long as a row has several entries in each.
    const double bands = std::min(std::ceil((f_.window_columns + 3072) / 3072), std::floor(row_ / 2));
    if (f_.window_lines > kFirstLevelLines && f_.on_diagonals < 0.5 && bands >= 2 &&
        f_.window_columns < 6000 * std::min(bands, 16.0))
      add("packed:bands=" + std::to_string(std::min<int64_t>(16, std::lround(bands))),
          slice_bytes_ + (8 + 3 * bands) / row_, kGatherCycles + bands / row_, 0);
    if (f_.mesh_like) {
      add("packed:order=bfs", value_ + 2 / group_ + 50 / row_, kGatherCycles / group_ + 8 / row_, 0);
      if (f_.symmetric) add("packed:order=bfs,triangles=one", mirror_bytes + 50 / row_, mirror_work + 8 / row_, 0);
    }
    if (from_memory_ && miss_ > 2)
      list_.push_back({{"bins", {}}, (value_ + 22) / kMemoryBytesPerCycle, 1.15 * (value_ + 13)});
    return list_;
  }

 private:
  /// What an entry waits for x, by the level from which its line must come.
  double x_miss_cycles(const Target& target) const {
    if (f_.window_lines <= kFirstLevelLines) return 0;
    const double bytes = 8 * f_.window_columns;
    double further = bytes > kSecondLevelBytes ? 4 : 0;
    if (bytes > static_cast<double>(target.last_cache_bytes) / 2) further = 14;
    return 1.5 * (1 - kFirstLevelLines / f_.window_lines) * (1 - f_.on_diagonals) + further * f_.reloads;
  }

  void add(const std::string& text, double bytes, double work, double waiting) {
    Spec spec = Spec::parse(text);
    spec.set("from", from_memory_ ? "memory" : "cache");
    // From memory, a small window keeps x in the first-level cache; groups and bands need a large one to fill slices.
    if (!from_memory_ || group_ > 1.5 || spec.has("bands")) {
      spec.set("sigma", "4096");
    } else if (spec.name == "packed") {
      spec.set("sigma", spec.has("triangles") ? "1024" : "256");
    } else if (spec.has("triangles") && f_.on_diagonals > 0.95) {
      spec.set("sigma", "512");
    }
    // In cache the waiting that these two remove is hard to foresee, so the plain encodings go first.
    if (!from_memory_ && (spec.has("bands") || spec.has("order"))) waiting = miss_;
    if (serial_) spec.set("threads", "one");
    rank(spec, bytes, work, waiting);
  }

  void rank(const Spec& spec, double bytes, double work, double waiting) {
    const double vectors = 8 * static_cast<double>(a_.rows + a_.cols) / static_cast<double>(a_.nnz() + 1);
    const double streaming = (bytes + vectors) / (from_memory_ ? kMemoryBytesPerCycle : kCacheBytesPerCycle);
    list_.push_back({spec, std::max(streaming, work) + std::min(streaming, work) / 4 + waiting, bytes});
  }

  const CsrView& a_;
  const Features& f_;
  bool from_memory_;
  bool serial_;
  double row_;
  double value_;  ///< bytes
  double group_;  ///< rows
  double slice_bytes_;
  double miss_;
  std::vector<Candidate> list_;
};

}  // namespace

std::vector<Candidate> shortlist(const CsrView& a, const Features& features, const Target& target) {
  if (target.vectors > 1) return block_candidates(a, features, target);
  std::vector<Candidate> list = Model(a, features, target).all();
  std::ranges::stable_sort(list, {}, &Candidate::cycles);
  // What binds in cache (misses on x, branches) is harder to foresee than bytes from memory.
  const double limit = list[0].cycles * (exceeds_cache(a, target) ? 1.4 : 2.2);
  std::erase_if(list, [&](const Candidate& candidate) { return candidate.cycles > limit; });
  return list;
}

std::vector<std::pair<std::string, std::string>> refinements(const CsrView& a, const Features& features,
                                                             const Target& target, const Spec& best) {
  std::vector<std::pair<std::string, std::string>> changes;
  if (!best.has("from") || target.vectors > 1) return changes;
  const bool from_memory = best.text("from") == "memory";
  // Near the size of the last cache, only timing can tell where the encoded matrix will be read from.
  const double cached = static_cast<double>(target.last_cache_bytes) * (features.few_values ? 8 : 2);
  if (footprint_bytes(a) > 2 * kSecondLevelBytes * target.parts && footprint_bytes(a) < cached)
    changes.emplace_back("from", from_memory ? "cache" : "memory");
  if (target.parts > 1 && a.nnz() + a.rows < 2 * kEntriesWorthAThread * target.parts)
    changes.emplace_back("threads", best.text("threads") == "one" ? "all" : "one");
  if (target.isa != Isa::portable && best.name == "packed" && best.text("triangles") == "both" &&
      features.in_like_rows < 0.4)
    changes.emplace_back("load", "gather");
  if (from_memory) return changes;
  if (best.name == "diagonals")
    changes.insert(changes.end(), {{"fill", features.on_diagonals > 0.85 ? "1" : "2"}, {"fill", "6"}});
  changes.insert(changes.end(), {{"sigma", "512"}, {"group", "1"}});
  return changes;
}

}  // namespace spmvlab
