#pragma once

#include <string>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// What samples of a matrix suggest. They only steer the search: a builder checks whatever it relies on.
struct Features {
  explicit Features(const CsrView& a);

  /// "symmetric, 98% of entries on diagonals"
  std::string describe() const;

  double mean_row = 0;
  bool symmetric = false;
  bool few_values = false;
  double on_diagonals = 0;    ///< the share of entries on diagonals that at least half of 8 consecutive rows have
  double diagonal_fill = 1;   ///< how full those diagonals are
  double in_like_rows = 0;    ///< the share of entries in rows with the same columns as the row before
  double block_bytes = 0;     ///< for each entry, as `bcsr` of at least 2 x 2; 0 unless many rows are alike
  double window_columns = 0;  ///< the span of the columns of kSampledWindowRows rows
  double window_lines = 0;    ///< the cache lines of x that they use
  double reloads = 0;         ///< those lines for each of their entries: near 1 if rows share none
  bool mesh_like = false;     ///< neighbourhoods grow slowly, so some numbering keeps neighbours together

  static constexpr int64_t kSampledWindowRows = 1024;
};

}  // namespace spmvlab
