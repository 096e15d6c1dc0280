// The vector vocabulary. Only files that are compiled once for each instruction set include this; there SPMVLAB_ISA
// names the set and its namespace, so that no function built for one set can stand in for another's.
#pragma once

#include <utility>

#include "kernels/core/fetching.hpp"
#include "kernels/core/product.hpp"
#include "kernels/simd/lanes.hpp"

#ifdef SPMVLAB_ISA_avx512
#include "kernels/simd/avx512.hpp"
#elifdef SPMVLAB_ISA_avx2
#include "kernels/simd/avx2.hpp"
#else
#include "kernels/simd/portable.hpp"
#endif

namespace spmvlab::SPMVLAB_ISA {

/// A vector at any address. With memcpy, g++ takes it for integers, and may convert those by way of the stack.
template <class Piece>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  Piece value;
};

template <class Piece = Reg>
[[gnu::always_inline]] inline Piece load(const double* from) {
  return reinterpret_cast<const Unaligned<Piece>*>(from)->value;
}
template <class Piece>
[[gnu::always_inline]] inline void store(double* to, Piece a) {
  if constexpr (sizeof a == sizeof *to) {
    *to = a;
  } else {
    reinterpret_cast<Unaligned<Piece>*>(to)->value = a;
  }
}

/// Keeps the compiler from dropping or merging the work that made `value`, at no cost.
inline void keep(Reg& value) {
#ifdef __x86_64__
  asm volatile("" : "+v"(value));
#else
  asm volatile("" : "+w"(value));
#endif
}

/// Asks for a line to come as far as a level of cache. The second leaves the first level's few miss buffers to x.
template <int kLevel = 2>
inline void prefetch(const void* address, int64_t bytes_ahead) {
  __builtin_prefetch(static_cast<const char*>(address) + bytes_ahead, 0, kLevel == 1 ? 3 : 1);
  asm volatile("");  // or g++ takes a function that only prefetches for useless, and deletes its calls
}

/// Calls `use.operator()<level>()`.
template <class Use>
[[gnu::always_inline]] inline void with_level(bool first, const Use& use) {
  first ? use.template operator()<1>() : use.template operator()<2>();
}

/// Whether the product may write `y` with `stream`.
inline bool can_stream(const Product& p, const double* y) {
  return p.beta == 0 && reinterpret_cast<uintptr_t>(y) % 16 == 0;
}

/// Registers for kLanes doubles.
constexpr int kRegs = kLanes / kWidth;

template <class Body, int... kEach>
[[gnu::always_inline]] inline void call_each([[maybe_unused]] const Body& body, std::integer_sequence<int, kEach...>) {
  (body(kEach), ...);
}

/// Calls `body(0)` to `body(kCount - 1)` with no loop left, so that arrays indexed by the argument stay in registers.
template <int kCount, class Body>
[[gnu::always_inline]] inline void unrolled(const Body& body) {
  call_each(body, std::make_integer_sequence<int, kCount>());
}

/// Prefetches for kLines cache lines of a stream, from the one that holds `place`.
template <int kLines = 1>
[[gnu::always_inline]] inline void prefetch_stream(Fetching how, const void* place) {
  static_assert(kLines <= kMostLinesAtOnce);
  const uint16_t* lead = how.leads + reinterpret_cast<uintptr_t>(place) / 64 % kLeadLines;
  with_level(how.into_l1, [&]<int kLevel>() {
    unrolled<kLines>([&](int k) { prefetch<kLevel>(place, 64 * k + 8 * opaque<int64_t>(lead[k])); });
  });
}

}  // namespace spmvlab::SPMVLAB_ISA

namespace spmvlab {
using namespace SPMVLAB_ISA;
}
