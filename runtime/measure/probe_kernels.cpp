#include "runtime/measure/probe_kernels.hpp"

#include "kernels/simd/simd.hpp"

namespace spmvlab {
namespace {

constexpr int kStreams = 4;
constexpr int kLinesOfStream = kSweepLines / kStreams;

template <bool kWrites>
void sweep(double* data, int64_t steps, int written_lines) {
  const int64_t stream_words = steps * kLinesOfStream * kLanes;
  for (double* at = data; at < data + stream_words; at += kLinesOfStream * kLanes) {
    unrolled<kSweepLines>([&](int line) {
      double* words = at + line / kLinesOfStream * stream_words + line % kLinesOfStream * kLanes;
      unrolled<kRegs>([&](int r) {
        Reg value = load(words + r * kWidth);
        keep(value);
        if (kWrites && line < written_lines) store(words + r * kWidth, value);
      });
    });
  }
}

/// Reads `steps`, and streams `written_lines` for each into the memory that follows them.
void sweep_and_stream(double* data, int64_t steps, int written_lines) {
  const int64_t stream_words = steps * kLinesOfStream * kLanes;
  double* to = data + kStreams * stream_words;
  for (double* at = data; at < data + stream_words; at += kLinesOfStream * kLanes) {
    unrolled<kSweepLines * kRegs>([&](int k) {
      Reg value = load(at + k / (kLinesOfStream * kRegs) * stream_words + k % (kLinesOfStream * kRegs) * kWidth);
      keep(value);
    });
    for (const double* end = to + written_lines * kLanes; to < end; to += kWidth) stream(to, splat(1));
  }
  end_streaming();
}

}  // namespace

template <>
void sweep_memory<kIsa>(double* data, int64_t steps, int written_lines, bool streaming, int64_t repeats) {
  const auto once = written_lines > 0 ? sweep<true> : sweep<false>;
  for (; repeats > 0; --repeats) (streaming ? sweep_and_stream : once)(data, steps, written_lines);
}

template <>
double spin_flops<kIsa>(int64_t iterations) {
  constexpr int kChains = kRegisters * 3 / 4;
  Reg chains[kChains] = {};
  Reg half = splat(0.5);
  keep(half);
  for (int64_t i = 0; i < iterations; ++i) {
    unrolled<kChains>([&](int c) {
      chains[c] = fma(chains[c], half, half);
      keep(chains[c]);
    });
  }
  return 2.0 * kWidth * kChains * static_cast<double>(iterations);
}

template <>
double spin_loads<kIsa>(int64_t iterations) {
  constexpr int kWords = 512;
  constexpr int kChains = 8;
  const double words[kWords] = {};
  uint32_t places[kWords];
  for (int k = 0; k < kWords; ++k) places[k] = (k * 37 % kWords) << 1;
  double sums[kChains] = {};
  for (int64_t i = 0; i < iterations; ++i) {
    const double* x = opaque(&words[0]);
    const uint32_t* index = opaque(&places[0]);
    asm volatile("" ::: "memory");
    for (int k = 0; k < kWords; k += kChains)
      unrolled<kChains>([&](int c) { sums[c] += x[k + c] * x[opaque(opaque(index[k + c] >> 1) ^ 1)]; });
  }
  for (const double sum : sums) {
    Reg used = splat(sum);
    keep(used);
  }
  return kWords * static_cast<double>(iterations);
}

}  // namespace spmvlab
