#include "kernels/core/structure.hpp"

#include <algorithm>

namespace spmvlab {

bool symmetric_within(const CsrView& a, Range block) {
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
      if (mirror >= a.start[a.col[k] + 1] || a.col[mirror] != row || bits_of(a.val[mirror]) != bits_of(a.val[k]))
        return false;
    }
    if (k < end && a.col[k] == row) ++k;
    unclaimed[row - block.begin] = k;
    int64_t last = end;
    while (last > k && a.col[last - 1] >= block.end) --last;
    unmatched += last - k;
  }
  return unmatched == 0;
}

Dictionary::Dictionary(int limit)
    : limit_(limit),
      slots_(std::bit_ceil(static_cast<size_t>(8 * limit + 64)), -1),
      shift_(64 - std::countr_zero(slots_.size())) {}

bool Dictionary::add(const double* values, int64_t count) {
  return std::all_of(values, values + count, [&](double value) { return code(value) >= 0; });
}

int64_t x_bytes(const CsrView& a) {
  std::vector<char> used(ceil_div(a.cols, 8));
  for (int64_t k = 0; k < a.nnz(); ++k) used[a.col[k] / 8] = 1;
  return 8 * std::min(a.cols, 8 * std::ranges::count(used, 1));
}

}  // namespace spmvlab
