#include <algorithm>

#include "kernels/formats/jds/jds.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab {
namespace {

[[gnu::flatten]] void add_diagonal(const int32_t* col, const double* val, int64_t length, const double* x,
                                   double* sums) {
  int64_t i = 0;
  for (; i + kLanes <= length; i += kLanes) {
    prefetch(val + i, kLookaheadBytes);
    prefetch(col + i, kLookaheadBytes / 2);
    unrolled<kRegs>([&](int r) {
      const int64_t at = i + r * kWidth;
      store(sums + at, fma(load(val + at), assemble(x, col + at), load(sums + at)));
    });
  }
  for (; i < length; ++i) sums[i] += val[i] * x[col[i]];
}

}  // namespace

template <>
JdsCursor jds_multiply<kIsa>(JdsCursor at, Range rows, Product p) {
  alignas(64) double sums[kJdsWindowRows];
  for (int64_t row = rows.begin; row < rows.end; row += kJdsWindowRows) {
    const int64_t height = std::min(kJdsWindowRows, rows.end - row);
    for (int64_t i = 0; i < height; i += kWidth) store(sums + i, splat(0));
    // The results are stored out of order, which the CPU's own prefetcher cannot follow.
    for (int64_t i = 0; i < height; i += kLanes) prefetch(p.y + row + i, 0);
    while (const int64_t length = *at.length++) {
      add_diagonal(at.col, at.val, length, p.x, sums);
      at.col += length;
      at.val += length;
    }
    for (int64_t i = 0; i < height; ++i) finish_row(p, p.y + row + at.order[i], sums[i]);
    at.order += height;
  }
  return at;
}

}  // namespace spmvlab
