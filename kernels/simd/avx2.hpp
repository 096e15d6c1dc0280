// The AVX2 back end. portable.hpp says what each operation means.
#pragma once

#include "kernels/simd/lanes.hpp"
#include "kernels/simd/x86.hpp"

namespace spmvlab::avx2 {

constexpr Isa kIsa = Isa::avx2;
constexpr int kWidth = 4;
constexpr int kRegisters = 16;
using Reg = __m256d;

inline __m128i first(int count) { return _mm_cmpgt_epi32(_mm_set1_epi32(count), _mm_setr_epi32(0, 1, 2, 3)); }

inline Reg splat(double value) { return _mm256_set1_pd(value); }
inline Reg fma(Reg a, Reg b, Reg c) { return _mm256_fmadd_pd(a, b, c); }
inline Reg fma_stored(Reg value, Reg x, Reg sum) {
  asm("" : "+x"(value));  // or the compiler loads it twice
  const __m256i padding = _mm256_cmpeq_epi64(_mm256_castpd_si256(value), _mm256_set1_epi64x(INT64_MIN));
  return fma(value, _mm256_andnot_pd(_mm256_castsi256_pd(padding), x), sum);
}
inline Reg fma_where(unsigned lanes, Reg a, Reg b, Reg c) {
  return fma(a, _mm256_and_pd(_mm256_load_pd(reinterpret_cast<const double*>(kLaneMasks.of[lanes % 16])), b), c);
}
inline Reg interleave(Reg a, Reg b, int parity) {
  return parity == 0 ? _mm256_unpacklo_pd(a, b) : _mm256_unpackhi_pd(a, b);
}

inline Reg load_first(const double* from, int count) {
  return _mm256_maskload_pd(from, _mm256_cvtepi32_epi64(first(count)));
}
inline Reg widen(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
inline void stream(double* to, Reg a) {
  if (reinterpret_cast<uintptr_t>(to) % sizeof a == 0) {
    _mm256_stream_pd(to, a);
  } else {
    stream_four(to, a);
  }
}

inline Reg gather_first(const double* x, const int32_t* index, int count) {
  const __m128i mask = first(count);
  return _mm256_mask_i32gather_pd(splat(0), x, _mm_maskload_epi32(index, mask),
                                  _mm256_castsi256_pd(_mm256_cvtepi32_epi64(mask)), 8);
}
inline Reg gather(const double* x, const int32_t* index) {
  return _mm256_i32gather_pd(x, _mm_loadu_si128(reinterpret_cast<const __m128i*>(index)), 8);
}
inline Reg gather(const double* x, const uint16_t* index) {
  return _mm256_i32gather_pd(x, _mm_cvtepu16_epi32(_mm_loadu_si64(index)), 8);
}

}  // namespace spmvlab::avx2
