// A row of X or Y in registers. For files that are compiled once for each instruction set.
#pragma once

#include <algorithm>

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

  int64_t place(int piece) const { return piece == 0 || piece + 1 < kPieces ? piece * kSize : vectors - kSize; }
  Piece load(const double* row, int piece) const { return load_piece<kSize>(row + place(piece)); }

  void prefetch(const double* row) const {
    unrolled<kLines>([&](int line) { SPMVLAB_ISA::prefetch(row, 64 * line); });
    if (kWords > 2 && reinterpret_cast<uintptr_t>(row) / 8 % 8 + vectors > 8 * kLines)
      SPMVLAB_ISA::prefetch(row + vectors - 1, 0);
  }
};

/// Calls `use` with the PanelRow of the fewest and widest registers.
template <int kMostPieces, int kSize = 1, int kPieces = 1, class Use>
void with_panel_row(int64_t vectors, const Use& use) {
  if constexpr (kPieces == 1 && kSize < kWidth)
    if (vectors >= 2 * kSize) return with_panel_row<kMostPieces, 2 * kSize>(vectors, use);
  if constexpr (kSize > 1 && kPieces < (kSize < kWidth ? 2 : kMostPieces))
    if (vectors > kSize * kPieces) return with_panel_row<kMostPieces, kSize, kPieces + 1>(vectors, use);
  use(PanelRow<kSize, kPieces>{vectors});
}

/// Calls `use(panel row, product)` for as many vectors at a time as the registers hold for kRows rows.
template <int kRows, class Use>
void for_each_pass(const Product& p, int64_t vectors, const Use& use) {
  constexpr int kMostPieces = std::min(kWidth == 8 ? 4 : 8, (kRegisters - 4) / kRows);
  for (int64_t first = 0; first < vectors; first += kWidth * kMostPieces) {
    with_panel_row<kMostPieces>(std::min<int64_t>(kWidth * kMostPieces, vectors - first),
                                [&](auto shape) { use(shape, Product{p.alpha, p.x + first, p.beta, p.y + first}); });
  }
}

}  // namespace spmvlab::SPMVLAB_ISA
