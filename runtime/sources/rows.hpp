#pragma once

#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// Some rows of a matrix that may have more columns than 32 bits can number. If it has, `csr` numbers only those that
/// these rows use, in their order.
struct Rows {
  Csr csr;
  std::vector<int64_t> names = {};  ///< the matrix's number for each of those; empty if the numbers are the same

  /// Gives `csr`, whose starts and values are set, these of the matrix's `cols` columns.
  void set_columns(const Buffer<int64_t>& columns, int64_t cols);

  int64_t column(int64_t local) const { return names.empty() ? local : names[local]; }
  /// The local numbers of those among the matrix's `columns` that have one.
  Range local(Range columns) const;
};

}  // namespace spmvlab
