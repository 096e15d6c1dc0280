// Exact facts about a matrix. Values are compared by their bits.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

inline uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }

/// Whether the square block on the diagonal with these rows and columns equals its transpose.
bool symmetric_within(const CsrView& a, Range block);

/// Numbers distinct values in the order in which they are met, up to a limit.
class Dictionary {
 public:
  explicit Dictionary(int limit);

  /// The number of `value`, which is added if it is new; -1 if there is no room for it.
  int code(double value) {  // NOLINT(readability-make-member-function-const): it does change the table
    size_t slot = (bits_of(value) * 0x9E3779B97F4A7C15) >> shift_;
    for (; slots_[slot] >= 0; slot = (slot + 1) & (slots_.size() - 1))
      if (bits_of(values_[slots_[slot]]) == bits_of(value)) return slots_[slot];
    if (std::ssize(values_) == limit_) return -1;
    values_.push_back(value);
    return slots_[slot] = static_cast<int>(values_.size()) - 1;
  }

  /// Adds all of them; false as soon as there is no room.
  bool add(const double* values, int64_t count);
  const std::vector<double>& values() const { return values_; }

 private:
  int limit_;
  std::vector<int> slots_;
  int shift_;
  std::vector<double> values_;
};

/// The bytes of x that a product must read: the cache lines that hold a column in use.
int64_t x_bytes(const CsrView& a);

}  // namespace spmvlab
