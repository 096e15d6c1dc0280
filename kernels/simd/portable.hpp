// The portable back end, on the compiler's vector extensions: SSE2 on x86, NEON on Arm.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/core/isa.hpp"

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
  const Bits stored = reinterpret_cast<Bits>(value) != Bits{INT64_MIN, INT64_MIN};
  return fma(value, reinterpret_cast<Reg>(reinterpret_cast<Bits>(x) & stored), sum);
}
inline double sum(Reg a) { return a[0] + a[1]; }

/// Reads the first `count` lanes, from 0 to kWidth, and touches nothing past them; the rest are 0.
inline Reg load_first(const double* from, int count) { return Reg{count > 0 ? from[0] : 0, count > 1 ? from[1] : 0}; }
/// An aligned store that bypasses the caches where the CPU can. Call `end_streaming` before others read it.
inline void stream(double* to, Reg a) { std::memcpy(to, &a, sizeof a); }
inline void end_streaming() {}

/// x[index[lane]], by scalar loads.
template <class Index>
Reg assemble(const double* x, const Index* index) {
  return Reg{x[index[0]], x[index[1]]};
}
/// The same by the gather instruction, where there is one.
template <class Index>
Reg gather(const double* x, const Index* index) {
  return assemble(x, index);
}
inline Reg gather_first(const double* x, const int32_t* index, int count) {
  return Reg{count > 0 ? x[index[0]] : 0, count > 1 ? x[index[1]] : 0};
}

}  // namespace spmvlab::portable
