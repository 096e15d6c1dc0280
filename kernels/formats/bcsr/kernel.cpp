#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/formats/bcsr/bcsr.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

/// One row of a block row, passing over the padding.
[[gnu::noinline]] double sum_stored(const int32_t* col, const double* val, int64_t blocks, int size, const double* x) {
  double total = 0;
  for (int64_t block = 0; block < blocks; ++block)
    for (int c = 0; c < size; ++c, val += size) total = add_stored(*val, x[col[block] + c], total);
  return total;
}

template <int kSize>
[[gnu::flatten]] BcsrCursor multiply_blocks(BcsrCursor at, Range rows, Product p) {
  // A column takes the narrowest vectors that hold it. Lanes past its end sum values of the next one, and are dropped.
  constexpr int kPiece = std::min<int>(kWidth, std::bit_ceil<unsigned>(kSize));
  constexpr int kPieces = (kSize + kPiece - 1) / kPiece;
  constexpr int kChains = std::clamp(4 / kPieces, 1, kSize);
  constexpr int kValues = kSize * kSize;
  using Piece = decltype(load_piece<kPiece>(nullptr));

  const double* const all_x = p.x;
  const int32_t* col = at.col;
  const double* val = at.val;
  for (int64_t row = rows.begin; row < rows.end; row += kSize) {
    const int64_t blocks = *at.blocks++;
    Piece sums[kChains][kPieces] = {};
    prefetch(col, kLookaheadBytes / kValues);
    for (const int32_t* const end = col + blocks; col != end; ++col, val += kValues) {
      if constexpr (kSize > 1) prefetch_each<(kValues + kLanes - 1) / kLanes>(val, kLookaheadBytes);
      const double* x = all_x + *col;
      unrolled<kSize * kPieces>([&](int k) {
        const int c = k / kPieces;
        sums[c % kChains][k % kPieces] += load_piece<kPiece>(val + c * kSize + k % kPieces * kPiece) * x[c];
      });
    }
    unrolled<(kChains - 1) * kPieces>([&](int k) { sums[0][k % kPieces] += sums[1 + k / kPieces][k % kPieces]; });
    double totals[kPieces * kPiece];
    unrolled<kPieces>([&](int k) { store_piece(totals + k * kPiece, sums[0][k]); });
    for (int r = 0; r < kSize; ++r) {
      if (!at.own_rows.contains(row + r)) continue;
      // Padding was multiplied like any zero. That changes a sum only by making it NaN, so only those are done again.
      if (std::isnan(totals[r])) totals[r] = sum_stored(col - blocks, val - blocks * kValues + r, blocks, kSize, all_x);
      finish_row(p, p.y + row + r, totals[r]);
    }
  }
  return {at.own_rows, at.blocks, col, val};
}

}  // namespace

template <>
BcsrKernel bcsr_kernel<kIsa>(int size) {
  constexpr std::array<BcsrKernel, kLargestBlock> kKernels{multiply_blocks<1>, multiply_blocks<2>, multiply_blocks<3>,
                                                           multiply_blocks<4>, multiply_blocks<5>, multiply_blocks<6>,
                                                           multiply_blocks<7>, multiply_blocks<8>};
  return kKernels[size - 1];
}

}  // namespace spmvlab
