// Exact facts about a matrix. Values are compared by their bits.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

inline uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }

/// Calls `accept(lower, upper)` for each pair of entries that mirror each other in a square block on the diagonal.
/// False as soon as it refuses one, or if some entry of the block has no mirror.
template <class Accept>
bool for_each_mirror(const CsrView& a, Range block, Accept accept) {
  if (block.end > a.cols) return false;
  // Rows are met in order, so each entry below the diagonal mirrors the first unclaimed one above it in its column's
  // row.
  Buffer<int64_t> unclaimed(block.size());
  int64_t unmatched = 0;
  for (int64_t row = block.begin; row < block.end; ++row) {
    const int64_t end = a.start[row + 1];
    int64_t k = a.start[row];
    while (k < end && a.col[k] < block.begin) ++k;
    for (; k < end && a.col[k] < row; ++k, --unmatched) {
      const int64_t mirror = unclaimed[a.col[k] - block.begin]++;
      if (mirror >= a.start[a.col[k] + 1] || a.col[mirror] != row || !accept(k, mirror)) return false;
    }
    if (k < end && a.col[k] == row) ++k;
    unclaimed[row - block.begin] = k;
    int64_t last = end;
    while (last > k && a.col[last - 1] >= block.end) --last;
    unmatched += last - k;
  }
  return unmatched == 0;
}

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
