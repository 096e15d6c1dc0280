#include "kernels/core/value_coding.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>

namespace spmvlab {
namespace {

/// Subnormal floats are left out, as a caller may have told the CPU to read them as zero.
bool is_exact_float(double value) {
  return value == 0 || (std::abs(value) >= FLT_MIN && std::abs(value) <= FLT_MAX && static_cast<float>(value) == value);
}

}  // namespace

std::optional<double> decode_value(Coding coding, const std::byte* codes, int lane, const double* table) {
  double value = kPadding;
  if (coding == Coding::full) value = reinterpret_cast<const double*>(codes)[lane];
  if (coding == Coding::single) value = reinterpret_cast<const float*>(codes)[lane];
  if (coding == Coding::table) value = table[static_cast<int>(codes[lane])];
  if (coding == Coding::flag) value = table[static_cast<int>(*codes >> lane) & 1];
  return bits_of(value) == bits_of(kPadding) ? std::nullopt : std::optional(value);
}

Traffic padded_values(std::span<const double> values) {
  return Traffic::values(8 * std::ssize(values), 8 * std::ranges::count(values, bits_of(kPadding), bits_of));
}

ValueCoder::ValueCoder(bool may_shorten, bool may_use_table)
    : dictionary_(may_use_table ? 256 : 2), few_(may_shorten), short_(may_shorten) {
  dictionary_.code(kPadding);
}

void ValueCoder::survey(const double* values, int64_t count) {
  surveyed_ += count;
  for (int64_t k = 0; k < count && (few_ || short_); ++k) {
    if (k > 0 && values[k] == values[k - 1]) continue;
    few_ = few_ && dictionary_.code(stored_value(values[k])) >= 0;
    short_ = short_ && is_exact_float(values[k]);
  }
}

Coding ValueCoder::coding() const {
  if (few_ && table().size() == 2 && std::isfinite(table()[1])) return Coding::flag;
  if (few_ && surveyed_ > 8 * std::ssize(table())) return Coding::table;
  return short_ ? Coding::single : Coding::full;
}

void ValueCoder::encode(const double* values, int64_t vectors, std::byte* to) {
  const int64_t count = vectors * kLanes;
  switch (coding()) {
    case Coding::full:
      std::memcpy(to, values, count * sizeof(double));
      break;
    case Coding::single:
      std::copy_n(values, count, reinterpret_cast<float*>(to));
      break;
    case Coding::table:
      for (int64_t k = 0; k < count; ++k) to[k] = static_cast<std::byte>(dictionary_.code(values[k]));
      break;
    case Coding::flag:
      for (int64_t v = 0; v < vectors; ++v) {
        unsigned flags = 0;
        for (int lane = 0; lane < kLanes; ++lane)
          flags |= static_cast<unsigned>(bits_of(values[v * kLanes + lane]) != bits_of(kPadding)) << lane;
        to[v] = static_cast<std::byte>(flags);
      }
  }
}

}  // namespace spmvlab
