// The AVX-512 back end. portable.hpp says what each operation means.
#pragma once

#include "kernels/simd/x86.hpp"

namespace spmvlab::avx512 {

constexpr Isa kIsa = Isa::avx512;
constexpr int kWidth = 8;
constexpr int kRegisters = 32;
using Reg = __m512d;

inline __mmask8 first(int count) { return _bzhi_u32(0xFF, count); }

inline Reg splat(double value) { return _mm512_set1_pd(value); }
inline Reg fma(Reg a, Reg b, Reg c) { return _mm512_fmadd_pd(a, b, c); }
inline Reg fma_stored(Reg value, Reg x, Reg sum) {
  asm("" : "+v"(value));  // or the compiler loads it twice
  const __mmask8 stored = _mm512_cmpneq_epi64_mask(_mm512_castpd_si512(value), _mm512_set1_epi64(INT64_MIN));
  return _mm512_mask3_fmadd_pd(value, x, sum, stored);
}
inline Reg fma_where(unsigned lanes, Reg a, Reg b, Reg c) { return _mm512_mask3_fmadd_pd(a, b, c, lanes); }
inline Reg join(__m256d low, __m256d high) { return _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1); }
inline __m256d half(Reg a, int which) { return which == 0 ? _mm512_castpd512_pd256(a) : _mm512_extractf64x4_pd(a, 1); }
inline Reg interleave(Reg a, Reg b, int parity) {
  return parity == 0 ? _mm512_unpacklo_pd(a, b) : _mm512_unpackhi_pd(a, b);
}

inline Reg load_first(const double* from, int count) { return _mm512_maskz_loadu_pd(first(count), from); }
inline Reg widen(const float* from) { return _mm512_cvtps_pd(_mm256_loadu_ps(from)); }
inline void stream(double* to, Reg a) {
  if (reinterpret_cast<uintptr_t>(to) % sizeof a == 0) {
    _mm512_stream_pd(to, a);
  } else {
    stream_four(to, half(a, 0));
    stream_four(to + 4, half(a, 1));
  }
}

inline Reg gather_first(const double* x, const int32_t* index, int count) {
  const __mmask8 mask = first(count);
  return _mm512_mask_i32gather_pd(splat(0), mask, _mm256_maskz_loadu_epi32(mask, index), x, 8);
}
inline Reg gather(const double* x, const int32_t* index) {
  return _mm512_i32gather_pd(_mm256_loadu_epi32(index), x, 8);
}
inline Reg gather(const double* x, const uint16_t* index) {
  return _mm512_i32gather_pd(_mm256_cvtepu16_epi32(_mm_loadu_epi16(index)), x, 8);
}

}  // namespace spmvlab::avx512
