// The portable back end, on the compiler's vector extensions: SSE2 on x86, NEON on Arm.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include "kernels/core/isa.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab::portable {

constexpr Isa kIsa = Isa::portable;
constexpr int kWidth = 2;  ///< doubles in a register
#ifdef __x86_64__
constexpr int kRegisters = 16;
#else
constexpr int kRegisters = 32;
#endif
using Reg = double __attribute__((vector_size(16)));
using Bits = int64_t __attribute__((vector_size(16)));

inline Reg splat(double value) { return Reg{value, value}; }
inline Reg fma(Reg a, Reg b, Reg c) { return a * b + c; }
/// The same, but lanes whose value is kPadding add nothing, even if x is Inf or NaN there.
inline Reg fma_stored(Reg value, Reg x, Reg sum) {
  // Compared in halves, since SSE2 cannot compare 64-bit integers.
  using Halves = int32_t __attribute__((vector_size(16)));
  const Halves same = reinterpret_cast<Halves>(value) == reinterpret_cast<Halves>(splat(kPadding));
  const Halves padding = same & Halves{same[1], same[0], same[3], same[2]};
  return fma(value, reinterpret_cast<Reg>(reinterpret_cast<Halves>(x) & ~padding), sum);
}
/// The same in the lanes whose bits are set, counting from the lowest. `a` must be finite.
inline Reg fma_where(unsigned lanes, Reg a, Reg b, Reg c) {
  const Bits mask{kLaneMasks.of[lanes % 4][0], kLaneMasks.of[lanes % 4][1]};
  return fma(a, reinterpret_cast<Reg>(reinterpret_cast<Bits>(b) & mask), c);
}
/// A vector from its halves, and back, for each size up to a register.
inline Reg join(double low, double high) { return Reg{low, high}; }
inline double half(Reg a, int which) { return a[which]; }
/// The even lanes of `a` and `b` by turns, or the odd ones.
inline Reg interleave(Reg a, Reg b, int parity) { return Reg{a[parity], b[parity]}; }

/// Reads the first `count` lanes, from 0 to kWidth, and touches nothing past them; the rest are 0.
inline Reg load_first(const double* from, int count) { return Reg{count > 0 ? from[0] : 0, count > 1 ? from[1] : 0}; }
inline Reg widen(const float* from) { return Reg{from[0], from[1]}; }
/// A store that bypasses the caches where the CPU can. It needs only the 16-byte alignment that malloc gives.
/// Call `end_streaming` before others read it.
#ifdef __x86_64__
inline void stream(double* to, Reg a) { _mm_stream_pd(to, a); }
inline void end_streaming() { _mm_sfence(); }
#else
inline void stream(double* to, Reg a) { std::memcpy(to, &a, sizeof a); }
inline void end_streaming() {}
#endif

/// x[index[lane]], by the gather instruction where there is one.
template <class Index>
inline Reg gather(const double* x, const Index* index) {
  return Reg{x[index[0]], x[index[1]]};
}
inline Reg gather_first(const double* x, const int32_t* index, int count) {
  return Reg{count > 0 ? x[index[0]] : 0, count > 1 ? x[index[1]] : 0};
}

}  // namespace spmvlab::portable
