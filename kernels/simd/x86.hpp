// What the AVX2 and AVX-512 back ends share.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "kernels/core/isa.hpp"

namespace spmvlab::SPMVLAB_ISA {

inline __m128d join(double low, double high) { return _mm_set_pd(high, low); }
inline __m256d join(__m128d low, __m128d high) { return _mm256_set_m128d(high, low); }
inline double half(__m128d a, int which) { return a[which]; }
inline __m128d half(__m256d a, int which) {
  return which == 0 ? _mm256_castpd256_pd128(a) : _mm256_extractf128_pd(a, 1);
}

inline void stream(double* to, __m128d a) { _mm_stream_pd(to, a); }
inline void stream_four(double* to, __m256d a) {
  _mm_stream_pd(to, half(a, 0));
  _mm_stream_pd(to + 2, half(a, 1));
}

inline void end_streaming() { _mm_sfence(); }

}  // namespace spmvlab::SPMVLAB_ISA
