// What layouts and kernels agree on, whatever the instruction set.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace spmvlab {

/// Layouts are made for vectors of this many doubles; narrower CPUs use several registers for one.
constexpr int kLanes = 8;

/// Formats pad with -0.0, which `fma_stored` passes over.
constexpr double kPadding = -0.0;

/// A matrix entry as padded formats store it. A true -0.0 becomes 0.0, which changes no sum that starts from 0.0.
inline double stored_value(double value) { return value == 0 ? 0.0 : value; }

/// `value`, with its origin hidden, so that the compiler uses it as it is and does not derive it again at each use.
template <class T>
[[gnu::always_inline]] inline T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

/// Non-negative indices, read several at a time and taken apart by shifts: loads are what a sparse product runs out of.
template <class Index, int kCount>
class Indices {
 public:
  [[gnu::always_inline]] explicit Indices(const Index* from) { std::memcpy(words_, from, kCount * sizeof(Index)); }

  [[gnu::always_inline]] uint64_t operator[](int k) const {
    const int place = std::endian::native == std::endian::little ? k % kInWord : kInWord - 1 - k % kInWord;
    uint64_t word = words_[k / kInWord];
    if constexpr (sizeof(Index) == 2) {
      // Two shifts and two extensions for each half are the fewest instructions; left alone, compilers find more.
      const uint64_t half = place < 2 ? word : opaque(word >> 32);
      return opaque<uint64_t>(place % 2 == 0 ? static_cast<uint16_t>(half) : static_cast<uint32_t>(half) >> 16);
    }
    return static_cast<std::make_unsigned_t<Index>>(word >> (place * 8 * sizeof(Index)));
  }

 private:
  static constexpr int kInWord = 8 / sizeof(Index);
  uint64_t words_[(kCount + kInWord - 1) / kInWord] = {};
};

/// For each 4-bit number, four lanes of all ones or all zeros.
struct alignas(64) LaneMasks {
  constexpr LaneMasks() {
    for (int k = 0; k < 64; ++k) of[k / 4][k % 4] = -((k / 4 >> k % 4) & 1);
  }
  int64_t of[16][4] = {};
};
constexpr LaneMasks kLaneMasks;

}  // namespace spmvlab
