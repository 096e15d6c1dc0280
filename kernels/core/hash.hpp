#pragma once

#include <cstdint>

namespace spmvlab {

/// A bijection in which every input bit affects every output bit, with the constants of SplitMix64.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

}  // namespace spmvlab
