#include "kernels/core/structure.hpp"

#include <algorithm>

namespace spmvlab {

bool symmetric_within(const CsrView& a, Range block) {
  return for_each_mirror(a, block,
                         [&](int64_t lower, int64_t upper) { return bits_of(a.val[lower]) == bits_of(a.val[upper]); });
}

Dictionary::Dictionary(int limit)
    : limit_(limit),
      slots_(std::bit_ceil(8 * static_cast<size_t>(limit) + 64), -1),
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
