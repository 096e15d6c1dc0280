#include <algorithm>

#include "kernels/formats/dia/dia.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

constexpr int kStripRegs = kDiaStripRows / kWidth;

/// Unless the strip is at an edge, it is whole and its diagonals stay inside x.
template <bool kAtEdge>
void multiply_strip(DiaCursor& at, Range strip, const Product& p) {
  Reg sums[kStripRegs] = {};
  double inside[kDiaStripRows];
  for (const int32_t* offset = at.crossing.begin; offset != at.crossing.end; ++offset) {
    const int64_t col = strip.begin + *offset;
    const bool overhangs = kAtEdge && (col < 0 || col + kDiaStripRows > at.cols);
    for (int64_t i = 0; overhangs && i < kDiaStripRows; ++i)
      inside[i] = p.x[std::clamp<int64_t>(col + i, 0, at.cols - 1)];
    const double* x = overhangs ? inside : p.x + col;
    prefetch_each<kDiaStripRows / kLanes>(at.val, kLookaheadBytes);
    unrolled<kStripRegs>(
        [&](int r) { sums[r] = fma_stored(load(at.val + r * kWidth), load(x + r * kWidth), sums[r]); });
    at.val += kAtEdge ? strip.size() : kDiaStripRows;
  }
  if constexpr (kAtEdge) {
    unrolled<kStripRegs>([&](int r) { store(inside + r * kWidth, sums[r]); });
    finish_rows(p, p.y + strip.begin, inside, strip.size());
  } else {
    unrolled<kStripRegs>([&](int r) { finish_rows(p, p.y + strip.begin + r * kWidth, sums[r]); });
  }
}

[[gnu::flatten]] DiaCursor multiply_strips(const DiaCursor& from, Range rows, const Product& product) {
  // Copies, which stores to y cannot alias.
  DiaCursor at = from;
  const Product p = product;
  for (int64_t row = rows.begin; row < rows.end; row += kDiaStripRows) {
    const Range strip{row, std::min(row + kDiaStripRows, rows.end)};
    at.crossing.move_to(strip, at.cols);
    const auto [least, begin, end] = at.crossing;
    if (strip.size() == kDiaStripRows && begin != end && row + *begin >= 0 && strip.end + end[-1] <= at.cols) {
      multiply_strip<false>(at, strip, p);
    } else {
      multiply_strip<true>(at, strip, p);
    }
  }
  return at;
}

}  // namespace

template <>
DiaCursor dia_multiply<kIsa>(DiaCursor at, Range rows, Product p) {
  return multiply_strips(at, rows, p);
}

}  // namespace spmvlab
