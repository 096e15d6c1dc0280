// With several vectors, X and Y are most of the traffic, so what matters is how their rows come and go.
#include <algorithm>
#include <cmath>

#include "kernels/formats/bins/layout.hpp"
#include "kernels/simd/lanes.hpp"
#include "kernels/tuner/candidates.hpp"

namespace spmvlab {
namespace {

class BlockList {
 public:
  BlockList(const CsrView& a, const Features& features, const Target& target)
      : f_(features),
        vectors_(target.vectors),
        wide_(vectors_ >= 16),
        bytes_(csr_bytes(a) + 8 * static_cast<double>(vectors_ * (a.rows + a.cols))),
        from_memory_(bytes_ > static_cast<double>(target.last_cache_bytes) / 2) {
    const bool in_runs = f_.on_diagonals > 0.95 && f_.diagonal_fill > 0.85 && f_.in_like_rows < 0.2;
    if (in_runs) add_stencils();
    // In cache, instructions cost more than bytes, and with wide rows of X the first level's misses more than branches.
    if (!from_memory_) add(wide_ ? "panels:values=double,shifts=no,sort=no" : "panels:values=double,window=1024");
    if (bytes_ < 2 * kSecondLevelBytes * target.parts) return;
    if (f_.mesh_like) {
      add_panels(wide_ ? "order=bfs,window=64" : "order=bfs");
      if (wide_) add_panels("order=bfs,sort=near");
    } else if (f_.reloads > 0.5) {
      add_scattered(a);
    } else {
      add_local();
    }
  }

  std::vector<Candidate> list;

 private:
  /// From memory, a guest's bandwidth changes from one second to the next. The first candidate is the likeliest, and
  /// gains most when bandwidth rises, so it wins near ties.
  void add(const std::string& spec) {
    list.push_back({Spec::parse(spec), 0, 0, from_memory_ && !list.empty() ? 0.08 : kLeastLead});
  }

  std::string from() const { return from_memory_ ? "from=memory" : "from=cache"; }

  /// They prefetch the new rows of X, unless `settings` say otherwise.
  void add_panels(const std::string& settings) {
    add("panels:" + from() + (settings.empty() ? "" : "," + settings));
    Spec& spec = list.back().spec;
    if (!spec.has("prefetch")) spec.set("prefetch", "new");
    if (vectors_ < kLanes && !f_.mesh_like) spec.set("bundles", "yes");
  }

  void add_stencils() {
    const std::string base = "stencils:" + from();
    if (from_memory_) add(base + ",pencil=2560");
    if (from_memory_ && wide_) {
      add(base + ",pencil=5120,weave=both");
      add(base + ",pencil=5120,weave=planes");
    } else {
      add(base);
    }
  }

  void add_scattered(const CsrView& a) {
    if (from_memory_ && vectors_ <= bins::kMostVectors) {
      // The products of a slab take no more room than A, X and Y.
      const double products = 8.8 * bins::kMostVectors * static_cast<double>(a.nnz());
      add("bins:vectors=4,slabs=" + std::to_string(std::lround(std::ceil(products / bytes_))));
    }
    add("stripes");
    add_panels("prefetch=all");
    add_panels("");
  }

  /// Meshes, grids and bands.
  void add_local() {
    const bool blocks = f_.in_like_rows >= 0.2;
    const bool stencil = f_.on_diagonals >= 0.5 && !blocks;
    if (!wide_ && f_.on_diagonals < 0.3 && !blocks) add_panels("window=1024");
    // A small patch has more of a rim, which pays if the last cache is slow or crowded.
    // Blocks are not cut at a width of 24. With wide rows of X, sharing them with a neighbour is worth more than a
    // predicted branch.
    if (!wide_) add_panels(blocks ? "pencil=192,width=24,window=128" : "pencil=256,width=32");
    if (wide_)
      add_panels(blocks ? "pencil=144,width=24,window=96" : "pencil=144,width=12,window=64,sort=near,shifts=no");
    add_panels(wide_ ? "pencil=2048,sort=near" : "pencil=2048");
    if (wide_ && stencil) add_panels("pencil=2048,sort=near,shifts=no");
    add_panels("");
    // The CPU foresees by itself only what lies on diagonals.
    if (from_memory_ && stencil) add_panels("prefetch=none");
  }

  const Features& f_;
  int64_t vectors_;
  bool wide_;
  double bytes_;
  bool from_memory_;
};

}  // namespace

std::vector<Candidate> block_candidates(const CsrView& a, const Features& features, const Target& target) {
  return BlockList(a, features, target).list;
}

}  // namespace spmvlab
