#include "runtime/sources/rows.hpp"

#include <algorithm>

#include "kernels/core/error.hpp"

namespace spmvlab {

void Rows::set_columns(const Buffer<int64_t>& columns, int64_t cols) {
  names.clear();
  csr.col = Buffer<int32_t>(columns.size());
  csr.cols = cols;
  if (cols <= kMaxDimension) {
    std::ranges::copy(columns, csr.col.begin());
    return;
  }
  names.assign(columns.begin(), columns.end());
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.shrink_to_fit();
  csr.cols = std::ssize(names);
  if (csr.cols > kMaxDimension) throw Unsuitable("a rank would use 2^31 or more columns; use more ranks");
  for (int64_t k = 0; k < columns.size(); ++k) csr.col[k] = static_cast<int32_t>(local({columns[k], cols}).begin);
}

Range Rows::local(Range columns) const {
  if (names.empty()) return {std::min(columns.begin, csr.cols), std::min(columns.end, csr.cols)};
  return {std::ranges::lower_bound(names, columns.begin) - names.begin(),
          std::ranges::lower_bound(names, columns.end) - names.begin()};
}

}  // namespace spmvlab
