// Runs of consecutive values and results. For files that are compiled once for each instruction set.
#pragma once

#include "kernels/simd/pieces.hpp"

namespace spmvlab::SPMVLAB_ISA {

/// `prefetch` for kCount consecutive lines.
template <int kCount, int kLevel = 2>
[[gnu::always_inline]] inline void prefetch_each(const double* first, int64_t bytes_ahead) {
  unrolled<kCount>([&](int k) { prefetch<kLevel>(first + k * kLanes, bytes_ahead); });
}

/// `finish_row` for a register of consecutive rows.
[[gnu::always_inline]] inline void finish_rows(const Product& p, double* y, Reg sums) {
  store(y, p.beta == 0 ? splat(p.alpha) * sums : fma(splat(p.beta), load(y), splat(p.alpha) * sums));
}

/// The same for any number of them.
[[gnu::always_inline]] inline void finish_rows(const Product& p, double* y, const double* sums, int64_t count) {
  int64_t i = 0;
  for (; i + kWidth <= count; i += kWidth) finish_rows(p, y + i, load(sums + i));
  for (; i < count; ++i) finish_row(p, y + i, sums[i]);
}

/// `fma_stored` for one value.
[[gnu::always_inline]] inline double add_stored(double value, double x, double sum) {
  return std::bit_cast<uint64_t>(value) == std::bit_cast<uint64_t>(kPadding) ? sum : sum + value * x;
}

/// The products of x with kRuns runs of `count` values, padding among them, that start `stride` apart. Each register
/// of x is loaded once for all the runs.
template <int kRuns>
[[gnu::always_inline]] inline void dot_stored(const double* val, int64_t stride, const double* x, int64_t count,
                                              double* totals) {
  constexpr int kChains = kRegs < 2 ? kRegs : 2;
  Reg sums[kRuns][kChains] = {};
  int64_t k = 0;
  for (; k + kLanes <= count; k += kLanes) {
    // The CPU follows several streams faster by itself, as prefetches take miss buffers away from x.
    if constexpr (kRuns == 1) prefetch(val + k, kLookaheadBytes);
    unrolled<kRegs>([&](int r) {
      const Reg columns = load(x + k + r * kWidth);
      unrolled<kRuns>([&](int run) {
        Reg& chain = sums[run][r % kChains];
        chain = fma_stored(load(val + run * stride + k + r * kWidth), columns, chain);
      });
    });
  }
  for (; k < count; k += kWidth) {
    const int lanes = count - k < kWidth ? static_cast<int>(count - k) : kWidth;
    const Reg columns = load_first(x + k, lanes);
    unrolled<kRuns>(
        [&](int run) { sums[run][0] = fma_stored(load_first(val + run * stride + k, lanes), columns, sums[run][0]); });
  }
  unrolled<kRuns>(
      [&](int run) { totals[run] = sum(kChains == 1 ? sums[run][0] : sums[run][0] + sums[run][kChains - 1]); });
}

}  // namespace spmvlab::SPMVLAB_ISA
