// A row of X or Y in registers. For files that are compiled once for each instruction set.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/simd/rows.hpp"

namespace spmvlab::SPMVLAB_ISA {

/// The vectors are covered by kPieces registers of kSize lanes. The last may overlap the one before it, so that no
/// width needs a mask. With kPasses they are covered several times side by side, one pass after another.
template <int kSize, int kCount, bool kPasses = false>
struct PanelRow {
  using Piece = decltype(load_piece<kSize>(nullptr));
  static constexpr int kPieces = kCount;
  static constexpr int kWords = kSize * kPieces;
  static constexpr int kLines = (kWords + 7) / 8;
  static constexpr bool kRepeats = kPasses;
  static constexpr bool kWide = kLines > 1 || kRepeats;

  int64_t vectors;  ///< of one pass
  bool ragged;      ///< a row may reach into one line more than it fills
  int64_t passes = 1;

  int64_t all_vectors() const { return kRepeats ? passes * kWords : vectors; }
  /// Calls `use(first vector)` for each pass.
  template <class Use>
  void repeat(const Use& use) const {
    for (int64_t first = 0; first < (kRepeats ? all_vectors() : 1); first += kWords) use(first);
  }

  int64_t place(int piece) const {
    return kRepeats || piece == 0 || piece + 1 < kPieces ? piece * kSize : vectors - kSize;
  }
  Piece load(const double* row, int piece) const { return load_piece<kSize>(row + place(piece)); }

  template <int kLevel = 2>
  void prefetch(const double* row) const {
    repeat([&](int64_t first) { prefetch_each<kLines, kLevel>(row + first, 0); });
    if (kWords > 2 && ragged) SPMVLAB_ISA::prefetch<kLevel>(row + all_vectors() - 1, 0);
  }
};

/// How many sets of `sums` hide the latency of an addition: up to `most`, with 12 registers for them all.
constexpr int sets_of(int sums, int most) { return std::clamp(12 / sums, 1, most); }

template <class Piece, int kAll, int kSums>
void add_sets(const Piece (&sets)[kAll], Piece (&sums)[kSums]) {
  unrolled<kAll>([&](int s) { sums[s % kSums] = s < kSums ? sets[s] : sums[s % kSums] + sets[s]; });
}

/// `finish_row` for pieces of rows.
class Finisher {
 public:
  Finisher(const Product& p, bool streaming) : product_(&p), scaled_(p.alpha != 1), streaming_(streaming) {}

  bool streams() const { return streaming_; }

  /// Each of `sums` goes to `target(s)`. All are read before any is written, since they may overlap.
  template <class Piece, int kSums, class Target>
  void operator()(Piece (&sums)[kSums], const Target& target) const {
    // Or alpha and beta would be kept in registers, which the sums need.
    const auto product = [&] {
      const Product* p = product_;
      asm volatile("" : "+r"(p));
      return p;
    };
    if (scaled_) [[unlikely]] {
      const double alpha = product()->alpha;
      unrolled<kSums>([&](int s) { sums[s] *= alpha; });
    }
    if constexpr (kLanesOf<Piece> > 1)
      if (streaming_) return unrolled<kSums>([&](int s) { stream_piece(target(s), sums[s]); });
    if (const double beta = product()->beta; beta != 0)
      unrolled<kSums>([&](int s) { sums[s] += beta * load_piece<kLanesOf<Piece>>(target(s)); });
    unrolled<kSums>([&](int s) { store(target(s), sums[s]); });
  }

 private:
  const Product* product_;
  bool scaled_;
  bool streaming_;
};

/// Whether rows of Y can be streamed. Lines that are streamed in part go to memory several times.
inline bool streams_whole_lines(const Product& p, int64_t vectors, int64_t ldy, bool consecutive_rows) {
  const bool aligned = (reinterpret_cast<uintptr_t>(p.y) / 8 | ldy | vectors) % kLanes == 0;
  return can_stream(p, p.y) && (aligned || (consecutive_rows && ldy == vectors));
}

/// Calls `use` with the PanelRow of the fewest and widest registers. `starts` has the bits of every word at which a row
/// starts.
template <int kMostPieces, int kSize = 1, int kPieces = 1, class Use>
void with_panel_row(int64_t vectors, uint64_t starts, const Use& use) {
  if constexpr (kPieces == 1 && kSize < kWidth)
    if (vectors >= 2 * kSize) return with_panel_row<kMostPieces, 2 * kSize>(vectors, starts, use);
  if constexpr (kSize > 1 && kPieces < (kSize < kWidth ? 2 : kMostPieces))
    if (vectors > kSize * kPieces) return with_panel_row<kMostPieces, kSize, kPieces + 1>(vectors, starts, use);
  use(PanelRow<kSize, kPieces>{vectors, starts % std::min(std::bit_ceil<uint64_t>(kSize * kPieces), uint64_t{8}) != 0});
}

/// Calls `use(panel row, product)` for as many vectors at a time as the registers hold for kRows rows.
template <int kRows, class Use>
void for_each_pass(const Product& p, const Panel& panel, const Use& use) {
  constexpr int kMostPieces = std::min(kWidth == 8 ? 4 : 8, (kRegisters - 4) / kRows);
  const uint64_t starts =
      (reinterpret_cast<uintptr_t>(p.x) | reinterpret_cast<uintptr_t>(p.y)) / 8 | panel.ldx | panel.ldy;
  int64_t first = 0;
  // Narrow passes over many rows would each use only some of a cache's sets, so they are made group by group.
  if constexpr (kRows > 1 && kWidth * kMostPieces < 4 * kLanes) {
    using Row = PanelRow<kWidth, std::bit_floor<unsigned>(kMostPieces), true>;
    if (panel.vectors > kWidth * kMostPieces) {
      const Row shape{Row::kWords, starts % kLanes != 0, panel.vectors / Row::kWords};
      use(shape, p);
      first = shape.all_vectors();
    }
  }
  for (; first < panel.vectors; first += kWidth * kMostPieces) {
    with_panel_row<kMostPieces>(std::min<int64_t>(kWidth * kMostPieces, panel.vectors - first), starts | first,
                                [&](auto shape) { use(shape, Product{p.alpha, p.x + first, p.beta, p.y + first}); });
  }
}

}  // namespace spmvlab::SPMVLAB_ISA
