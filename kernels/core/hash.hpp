#pragma once

#include <cstdint>

namespace spmvlab {

/// Word number `position` of the SplitMix64 sequence that starts from `key`. The result serves as a key in turn.
constexpr uint64_t random_word(uint64_t key, uint64_t position) {
  uint64_t x = key + (position + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace spmvlab
