// The vector vocabulary. Only files that are compiled once for each instruction set include this; there SPMVLAB_ISA
// names the set and its namespace, so that no function built for one set can stand in for another's.
#pragma once

#include <cstring>

#include "kernels/simd/lanes.hpp"

#if defined(SPMVLAB_ISA_avx512)
#include "kernels/simd/avx512.hpp"
#elif defined(SPMVLAB_ISA_avx2)
#include "kernels/simd/avx2.hpp"
#else
#include "kernels/simd/portable.hpp"
#endif

namespace spmvlab::SPMVLAB_ISA {

inline Reg load(const double* from) {
  Reg a;
  std::memcpy(&a, from, sizeof a);
  return a;
}
inline void store(double* to, Reg a) { std::memcpy(to, &a, sizeof a); }

/// Registers for kLanes doubles.
constexpr int kRegs = kLanes / kWidth;

/// Calls `body(0)` to `body(kCount - 1)` with no loop left, so that arrays indexed by the argument stay in registers.
template <int kCount, class Body>
[[gnu::always_inline]] inline void unrolled(const Body& body) {
  if constexpr (kCount > 0) {
    unrolled<kCount - 1>(body);
    body(kCount - 1);
  }
}

}  // namespace spmvlab::SPMVLAB_ISA

namespace spmvlab {
using namespace SPMVLAB_ISA;
}
