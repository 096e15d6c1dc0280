// What the AVX2 and AVX-512 back ends share.
#pragma once

// g++ 12 takes the intrinsics' deliberately undefined registers for mistakes.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <cstdint>

#include "kernels/core/isa.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab::SPMVLAB_ISA {

template <class Index>
inline __m256d assemble_four(const double* x, const Index* index) {
  const Indices<Index, 4> at(index);
  const auto pair = [&](int lane) { return _mm_loadh_pd(_mm_load_sd(x + at[lane]), x + at[lane + 1]); };
  return _mm256_set_m128d(pair(2), pair(0));
}

inline void stream_four(double* to, __m256d a) {
  _mm_stream_pd(to, _mm256_castpd256_pd128(a));
  _mm_stream_pd(to + 2, _mm256_extractf128_pd(a, 1));
}

inline void end_streaming() { _mm_sfence(); }

}  // namespace spmvlab::SPMVLAB_ISA
