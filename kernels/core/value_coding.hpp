// Lossless ways to store a vector of kLanes matrix values, padding included.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "kernels/core/structure.hpp"
#include "kernels/core/traffic.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {

enum class Coding : uint8_t {
  full,    ///< doubles
  single,  ///< floats, where those are exact
  table,   ///< a byte each, which indexes up to 255 values and the padding
  flag     ///< a bit each, where all values are the same
};
constexpr int kCodings = 4;

constexpr int vector_bytes(Coding coding) {
  constexpr int kBytes[kCodings] = {8 * kLanes, 4 * kLanes, kLanes, 1};
  return kBytes[static_cast<int>(coding)];
}

/// Lane `lane` of the vector at `codes`; empty for padding. Kernels use a Decoder.
std::optional<double> decode_value(Coding coding, const std::byte* codes, int lane, const double* table);

/// Of an array of doubles that may hold kPadding.
Traffic padded_values(std::span<const double> values);

/// Is shown some values, picks a coding that holds them all, and then encodes them.
class ValueCoder {
 public:
  /// A table costs a load for each entry, so it pays only where bytes are scarcer than loads.
  ValueCoder(bool may_shorten, bool may_use_table);

  void survey(const double* values, int64_t count);
  Coding coding() const;
  /// What a kernel needs beside the codes: the padding, and then the distinct values.
  const std::vector<double>& table() const { return dictionary_.values(); }

  /// `values` are whole vectors of kPadding and of surveyed values as `stored_value` gives them.
  void encode(const double* values, int64_t vectors, std::byte* to);

 private:
  Dictionary dictionary_;
  bool few_;
  bool short_;
  int64_t surveyed_ = 0;
};

}  // namespace spmvlab
