// Randomness as a pure function of a seed and a position, so that any rank or thread can compute any part of it.
// Only integer arithmetic is used, so every machine agrees.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/core/hash.hpp"

namespace spmvlab {

class RandomStream {
 public:
  explicit RandomStream(uint64_t key) : key_(key) {}

  uint64_t word() { return random_word(key_, position_++); }
  /// From 0 up to, but not including, `bound`.
  int64_t below(int64_t bound) { return static_cast<int64_t>((static_cast<__uint128_t>(word()) * bound) >> 64); }

 private:
  uint64_t key_;
  uint64_t position_ = 0;
};

/// A permutation of 0...size-1 that is computed, in either direction, and never stored.
///
/// Each round is invertible on words just wide enough for `size`. A result past `size` goes through again: its cycle
/// must come back into range, on average in under two steps.
class Bijection {
 public:
  Bijection(int64_t size, uint64_t key) : size_(size), mask_(std::bit_ceil(size_) - 1) {
    shift_ = std::max(1, (std::popcount(mask_) + 1) / 2);  // at least half the width, so that folding undoes itself
    RandomStream random(key);
    for (Round& round : rounds_) {
      round.factor = random.word() | 1;
      round.offset = random.word();
      round.inverse = round.factor;  // right to 3 bits; each of Newton's steps doubles that
      for (int step = 0; step < 5; ++step) round.inverse *= 2 - round.factor * round.inverse;
    }
  }

  int64_t forward(int64_t index) const {
    uint64_t x = index;
    do {
      for (const Round& round : rounds_) x = fold((x * round.factor + round.offset) & mask_);
    } while (x >= size_);
    return static_cast<int64_t>(x);
  }

  int64_t backward(int64_t index) const {
    uint64_t x = index;
    do {
      for (size_t r = rounds_.size(); r-- > 0;) x = ((fold(x) - rounds_[r].offset) * rounds_[r].inverse) & mask_;
    } while (x >= size_);
    return static_cast<int64_t>(x);
  }

 private:
  struct Round {
    uint64_t factor, inverse, offset;
  };

  uint64_t fold(uint64_t x) const { return x ^ (x >> shift_); }

  uint64_t size_;
  uint64_t mask_;
  int shift_;
  std::array<Round, 4> rounds_{};
};

}  // namespace spmvlab
