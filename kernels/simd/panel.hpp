// A row of X or Y in registers. For files that are compiled once for each instruction set.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/simd/pieces.hpp"

namespace spmvlab::SPMVLAB_ISA {

/// The vectors are covered by kPieces registers of kSize lanes. The last may overlap the one before it, so that no
/// width needs a mask.
template <int kSize, int kCount>
struct PanelRow {
  using Piece = decltype(load_piece<kSize>(nullptr));
  static constexpr int kPieces = kCount;
  static constexpr int kWords = kSize * kPieces;
  static constexpr int kLines = (kWords + 7) / 8;

  int64_t vectors;
  bool ragged;  ///< a row may reach into one line more than kLines

  int64_t place(int piece) const { return piece == 0 || piece + 1 < kPieces ? piece * kSize : vectors - kSize; }
  Piece load(const double* row, int piece) const { return load_piece<kSize>(row + place(piece)); }

  template <int kLevel = 2>
  void prefetch(const double* row) const {
    unrolled<kLines>([&](int line) { SPMVLAB_ISA::prefetch<kLevel>(row, 64 * line); });
    if (kWords > 2 && ragged) SPMVLAB_ISA::prefetch<kLevel>(row + vectors - 1, 0);
  }
};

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
  for (int64_t first = 0; first < panel.vectors; first += kWidth * kMostPieces) {
    with_panel_row<kMostPieces>(std::min<int64_t>(kWidth * kMostPieces, panel.vectors - first), starts | first,
                                [&](auto shape) { use(shape, Product{p.alpha, p.x + first, p.beta, p.y + first}); });
  }
}

}  // namespace spmvlab::SPMVLAB_ISA
