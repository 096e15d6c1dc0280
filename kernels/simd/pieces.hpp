// Registers that are read from, or added to, several places: each run of kRun lanes has an index of its own.
#pragma once

#include "kernels/simd/simd.hpp"

namespace spmvlab::SPMVLAB_ISA {

template <class Piece>
constexpr int kLanesOf = sizeof(Piece) / 8;

/// The vector of `kSize` doubles, or the double, at `from`.
template <int kSize>
[[gnu::always_inline]] inline auto load_piece(const double* from) {
  if constexpr (kSize == 1) {
    return *from;
  } else {
    return load<decltype(join(load_piece<kSize / 2>(from), load_piece<kSize / 2>(from)))>(from);
  }
}

/// For a piece with several uses, at each of which the compiler would load it again.
template <class Piece>
[[gnu::always_inline]] inline Piece once(Piece a) {
#ifdef __x86_64__
  asm("" : "+v"(a));
#endif
  return a;
}

/// The vector of `lane_value(lane)`, from `lane` on.
template <int kSize, class Value>
[[gnu::always_inline]] inline auto piece_of(const Value& lane_value, int lane) {
  if constexpr (kSize == 1) {
    return lane_value(lane);
  } else {
    return join(piece_of<kSize / 2>(lane_value, lane), piece_of<kSize / 2>(lane_value, lane + kSize / 2));
  }
}

/// `a` with 0 past its first kCount lanes.
template <int kCount, class Piece>
[[gnu::always_inline]] inline Piece first_lanes(Piece a) {
  if constexpr (kCount == kLanesOf<Piece>) {
    return a;
  } else {
    const Piece lanes = piece_of<kLanesOf<Piece>>([](int lane) { return 1.0 * lane; }, 0);
    return lanes < kCount ? a : Piece{};
  }
}

/// Lanes from `lane` on of the vector whose run r is at x + index[r].
template <int kRun, int kSize = kWidth, class Indices>
[[gnu::always_inline]] inline auto assemble_runs(const double* x, const Indices& index, int lane) {
  if constexpr (kSize <= kRun) {
    return load_piece<kSize>(x + index[lane / kRun] + lane % kRun);
  } else {
    return join(assemble_runs<kRun, kSize / 2>(x, index, lane),
                assemble_runs<kRun, kSize / 2>(x, index, lane + kSize / 2));
  }
}

/// The vector whose run r is from[r] throughout.
template <int kRun, int kSize = kWidth>
[[gnu::always_inline]] inline auto repeat_each(const double* from) {
  if constexpr (kSize == kRun) {
    return *from - decltype(load_piece<kSize>(from)){};
  } else {
    return join(repeat_each<kRun, kSize / 2>(from), repeat_each<kRun, kSize / 2>(from + kSize / 2 / kRun));
  }
}

/// x[index[lane]], by scalar loads, which on many CPUs beat the gather instruction.
template <class Index>
[[gnu::always_inline]] inline Reg assemble(const double* x, const Index* index) {
  return assemble_runs<1>(x, Indices<Index, kWidth>(index), 0);
}

/// Calls `use(lane, piece)` for the pieces of `a`, none longer than kRun, numbering its lanes from `lane`.
template <int kRun, class Piece, class Use>
[[gnu::always_inline]] inline void for_each_piece(Piece a, int lane, const Use& use) {
  constexpr int kSize = kLanesOf<Piece>;
  if constexpr (kSize <= kRun) {
    use(lane, a);
  } else {
    for_each_piece<kRun>(half(a, 0), lane, use);
    for_each_piece<kRun>(half(a, 1), lane + kSize / 2, use);
  }
}

/// `stream` for a piece of two or more lanes.
template <class Piece>
[[gnu::always_inline]] inline void stream_piece(double* to, Piece a) {
  for_each_piece<(kLanesOf<Piece> == kWidth ? kWidth : 2)>(a, 0, [&](int lane, auto part) { stream(to + lane, part); });
}

template <class Piece>
[[gnu::always_inline]] inline void add_to(double* to, Piece a) {
  store(to, a + load_piece<kLanesOf<Piece>>(to));
}

/// Adds `factor` times the first kCount lanes of `a`, and touches nothing past them.
template <int kCount, class Piece>
[[gnu::always_inline]] inline void add_first(double* to, double factor, Piece a) {
  constexpr int kHalf = kLanesOf<Piece> / 2;
  if constexpr (kCount == kLanesOf<Piece>) {
    add_to(to, factor * a);
  } else {
    add_first<(kCount < kHalf ? kCount : kHalf)>(to, factor, half(a, 0));
    if constexpr (kCount > kHalf) add_first<kCount - kHalf>(to + kHalf, factor, half(a, 1));
  }
}

/// Adds `a` where `assemble_runs` would read it from, one run after another, so that they may be the same.
template <int kRun, class Indices>
[[gnu::always_inline]] inline void add_runs(double* y, const Indices& index, int lane, Reg a) {
  for_each_piece<kRun>(a, lane, [&](int at, auto piece) { add_to(y + index[at / kRun] + at % kRun, piece); });
}

/// The indices of the even lanes, or of the odd ones.
template <class Indices>
struct EveryOther {
  const Indices& all;
  int parity;

  [[gnu::always_inline]] uint64_t operator[](int k) const { return all[2 * k + parity]; }
};

/// Sets columns[c] to x[index[lane] + c], for the lanes from `lane` on.
template <class Indices>
[[gnu::always_inline]] inline void assemble_threes(const double* x, const Indices& index, int lane, Reg* columns) {
  const Reg even = assemble_runs<2>(x, EveryOther<Indices>{index, 0}, lane);
  const Reg odd = assemble_runs<2>(x, EveryOther<Indices>{index, 1}, lane);
  unrolled<2>([&](int c) { columns[c] = interleave(even, odd, c); });
  columns[2] = assemble_runs<1>(x + 2, index, lane);
}

/// Adds them to the same places of y.
template <class Indices>
[[gnu::always_inline]] inline void add_threes(double* y, const Indices& index, int lane, const Reg* columns) {
  unrolled<2>([&](int parity) {
    add_runs<2>(y, EveryOther<Indices>{index, parity}, lane, interleave(columns[0], columns[1], parity));
  });
  add_runs<1>(y + 2, index, lane, columns[2]);
}

/// Of the first kCount lanes, or of all.
template <int kCount = kLanes, class Piece>
[[gnu::always_inline]] inline double sum(Piece a) {
  constexpr int kHalf = kLanesOf<Piece> / 2;
  if constexpr (kHalf == 0) {
    return a;
  } else if constexpr (kCount >= 2 * kHalf) {
    return sum(half(a, 0) + half(a, 1));
  } else if constexpr (kCount > kHalf) {
    return sum(half(a, 0)) + sum<kCount - kHalf>(half(a, 1));
  } else {
    return sum<kCount>(half(a, 0));
  }
}

}  // namespace spmvlab::SPMVLAB_ISA
