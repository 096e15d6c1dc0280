// The high half of a double is a float of a likely size too, so it proves little. Its low half is zero, or else the
// middle of a mantissa, and only by chance a float of about the size of the high half.
#include "runtime/sources/files/float_pairs.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <set>

namespace spmvlab {
namespace {

constexpr int kExponentOfOne = 127;
/// Differences between the exponents of a real and an imaginary part.
constexpr int kNear = 8;
constexpr int kFar = 32;

/// Both halves are without their signs.
struct Halves {
  explicit Halves(uint64_t bits) : high(bits >> 32 & INT32_MAX), low(bits & INT32_MAX) {}

  int distance() const {
    return std::abs(static_cast<int>(low >> 23) - (high == 0 ? kExponentOfOne : static_cast<int>(high >> 23)));
  }
  bool unlikely() const { return low != 0 && distance() > kFar; }
  float real() const { return std::bit_cast<float>(high); }

  uint32_t high, low;
};

/// Sums the base-2 logarithms of the odds for a pair. A random low half multiplies them by less than 1 on average, so
/// fewer than one in 2^14 lists of doubles get there. Values that begin alike in either half count once, since
/// multiples of one number and its roundings are no new evidence.
bool has_imaginary_parts(std::span<const uint64_t> values) {
  constexpr int kEnoughBits = 14;
  constexpr size_t kMostCounted = 64;
  constexpr auto kTwo = std::bit_cast<uint32_t>(2.0F);  // ends a seventh of the doubles that were once floats
  std::bitset<1 << 11> lows;
  std::set<uint32_t> highs;
  int bits = 0;
  for (size_t k = 0; k < values.size() && lows.count() < kMostCounted; ++k) {
    const Halves value(values[k]);
    if (value.low == 0 || value.low == kTwo || lows[value.low >> 20]) continue;
    if (value.unlikely()) {
      bits -= 4;
    } else if (value.distance() <= kNear && std::countr_zero(value.high | value.low) >= 16) {
      bits += kEnoughBits;  // such as 1 + 3i, which is a double with a long run of zeros in the middle
    } else if (value.high == 0 || highs.insert(value.high).second) {
      bits += value.distance() <= kNear ? 3 : 1;
    } else {
      continue;
    }
    lows.set(value.low >> 20);
  }
  return bits >= kEnoughBits;
}

/// Doubles whose mantissas fill just the high half. Whole numbers and other fixed-point ones do so only within a few
/// powers of two, and real parts at any size.
bool has_real_parts(std::span<const uint64_t> values) {
  constexpr size_t kEnoughSizes = 6;
  std::set<uint32_t> exponents;
  std::set<uint32_t> mantissas;
  for (const uint64_t bits : values) {
    const Halves value(bits);
    if (value.low != 0 || value.high % 4 == 0) continue;
    exponents.insert(value.high >> 20);
    mantissas.insert(value.high % (1 << 20));
    if (std::min(exponents.size(), mantissas.size()) >= kEnoughSizes) return true;
  }
  return false;
}

/// As in a pattern or a Laplacian. The floats 1, 2, 3 and 4 are the doubles 1/128, 2, 32 and 512.
bool has_whole_real_parts(std::span<const uint64_t> values) {
  const auto real = [](uint64_t bits) { return Halves(bits).real(); };
  return std::ranges::contains(values, 1.0F, real) &&
         std::ranges::all_of(values, [](float part) { return std::trunc(part) == part; }, real);
}

}  // namespace

bool may_be_float_pairs(std::span<const uint64_t> values) {
  if (has_imaginary_parts(values)) return true;
  return std::ranges::none_of(values, [](uint64_t bits) { return Halves(bits).unlikely(); }) &&
         (has_real_parts(values) || has_whole_real_parts(values));
}

}  // namespace spmvlab
