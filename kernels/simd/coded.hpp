// Reading values in any Coding. For files that are compiled once for each instruction set.
#pragma once

#include "kernels/core/value_coding.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab::SPMVLAB_ISA {

/// Returns `use.operator()<coding>()`.
template <class Use>
auto for_coding(Coding coding, const Use& use) {
  if (coding == Coding::single) return use.template operator()<Coding::single>();
  if (coding == Coding::table) return use.template operator()<Coding::table>();
  if (coding == Coding::flag) return use.template operator()<Coding::flag>();
  return use.template operator()<Coding::full>();
}

template <Coding kCoding>
class Decoder {
 public:
  static constexpr int kBytes = vector_bytes(kCoding);

  explicit Decoder(const double* table) : table_(table), only_(splat(kCoding == Coding::flag ? table[1] : 0)) {}

  /// sum + values x, for register `reg` of the vector at `codes`. Padding adds nothing, whatever x holds.
  [[gnu::always_inline]] Reg fma(const std::byte* codes, int reg, Reg x, Reg sum) const {
    const int lane = reg * kWidth;
    if constexpr (kCoding == Coding::flag) return fma_where(static_cast<unsigned>(*codes) >> lane, only_, x, sum);
    if constexpr (kCoding == Coding::full)
      return fma_stored(load(reinterpret_cast<const double*>(codes) + lane), x, sum);
    if constexpr (kCoding == Coding::single)
      return fma_stored(widen(reinterpret_cast<const float*>(codes) + lane), x, sum);
    return fma_stored(assemble(table_, reinterpret_cast<const uint8_t*>(codes) + lane), x, sum);
  }

 private:
  const double* table_;
  Reg only_;
};

}  // namespace spmvlab::SPMVLAB_ISA
