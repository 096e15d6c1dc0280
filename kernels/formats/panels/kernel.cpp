#include <algorithm>

#include "kernels/formats/panels/panels.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab {
namespace {

constexpr int kMostPieces = kWidth == 8 ? 4 : 8;

template <int kSize>
using Piece = decltype(load_piece<kSize>(nullptr));

/// The vectors are covered by kPieces registers of kSize lanes. The last may overlap the one before it, so that no
/// width needs a mask.
template <int kSize, int kPieces, class Index, bool kCoded>
[[gnu::flatten]] void multiply_rows(const PanelChunk a, const Index* index, const Product p, const Panel panel) {
  constexpr bool kRelative = sizeof(Index) == 2;
  constexpr int kSets = kPieces <= 2 ? 2 : 1;  // of sums, to hide the latency of an addition
  const int64_t last = panel.vectors - kSize;
  const auto place = [&](int piece) { return piece == 0 || piece + 1 < kPieces ? piece * kSize : last; };
  // Lines that are streamed in part go to memory several times.
  const bool whole_lines = a.order == nullptr
                               ? panel.ldy == panel.vectors
                               : (reinterpret_cast<uintptr_t>(p.y) / 8 | panel.ldy | panel.vectors) % 8 == 0;
  const bool streaming = a.from_memory && whole_lines && can_stream(p, p.y) && panel.vectors == kSize * kPieces;

  const auto run = [&]<bool kPrefetch>() {
    int64_t k = 0;
    for (int64_t i = 0; i < a.rows.size(); ++i) {
      const int64_t row = a.order != nullptr ? a.order[i] : a.rows.begin + i;
      const double* x = opaque(p.x + (kRelative ? row * panel.ldx : 0));
      Piece<kSize> sums[kSets][kPieces] = {};
      const auto add = [&](int64_t entry, Piece<kSize>* to) {
        if constexpr (kPrefetch) {
          const double* later = x + index[entry + a.ahead] * panel.ldx;
          unrolled<(kSize * kPieces + 7) / 8>([&](int line) { prefetch(later, 64 * line); });
          if (kSize * kPieces > 4) prefetch(later + last, 8 * (kSize - 1));
        }
        const double value = a.val[kCoded ? a.code[entry] : entry];
        const double* from = x + index[entry] * panel.ldx;
        unrolled<kPieces>([&](int piece) { to[piece] += value * load_piece<kSize>(from + place(piece)); });
      };
      if (a.from_memory && !kCoded)
        unrolled<2>([&](int line) { prefetch(a.val + k, kLookaheadBytes / 2 + 64 * line); });
      const int64_t end = a.start[i + 1];
      for (; k + kSets <= end; k += kSets) unrolled<kSets>([&](int set) { add(k + set, sums[set]); });
      if (kSets > 1 && k < end) add(k++, sums[0]);

      double* y = p.y + row * panel.ldy;
      unrolled<kPieces>([&](int piece) {
        if constexpr (kSets > 1) sums[0][piece] += sums[1][piece];
        sums[0][piece] *= p.alpha;
        if (p.beta != 0) sums[0][piece] += p.beta * load_piece<kSize>(y + place(piece));
      });
      unrolled<kPieces>([&](int piece) {
        if constexpr (kSize > 1) {
          if (streaming) return stream_piece(y + place(piece), sums[0][piece]);
        }
        store_piece(y + place(piece), sums[0][piece]);
      });
    }
  };
  if (a.ahead > 0) {
    run.template operator()<true>();
  } else {
    run.template operator()<false>();
  }
  if (streaming) end_streaming();
}

/// Finds the fewest and widest registers for the panel.
template <int kSize = 1, int kPieces = 1>
void by_width(const PanelChunk& a, const Product& p, const Panel& panel) {
  if constexpr (kPieces == 1 && kSize < kWidth)
    if (panel.vectors >= 2 * kSize) return by_width<2 * kSize>(a, p, panel);
  if constexpr (kSize > 1 && kPieces < (kSize < kWidth ? 2 : kMostPieces))
    if (panel.vectors > kSize * kPieces) return by_width<kSize, kPieces + 1>(a, p, panel);
  const auto by_coding = [&]<class Index>(const Index* index) {
    (a.code != nullptr ? multiply_rows<kSize, kPieces, Index, true>
                       : multiply_rows<kSize, kPieces, Index, false>)(a, index, p, panel);
  };
  a.offset != nullptr ? by_coding(a.offset) : by_coding(a.col);
}

}  // namespace

template <>
void multiply_panel_chunk<kIsa>(const PanelChunk& a, Product p, Panel panel) {
  // More vectors than the registers hold take several passes, during which the chunk stays in cache.
  constexpr int64_t kMost = kWidth * kMostPieces;
  for (int64_t first = 0; first < panel.vectors; first += kMost)
    by_width(a, {p.alpha, p.x + first, p.beta, p.y + first},
             {std::min(kMost, panel.vectors - first), panel.ldx, panel.ldy});
}

}  // namespace spmvlab
