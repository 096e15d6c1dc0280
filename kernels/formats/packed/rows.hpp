// What the stages of the builder pass on.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/formats/packed/layout.hpp"

namespace spmvlab::packed {

/// The entries of a row that are still to be placed.
struct Row {
  const int32_t* col = nullptr;
  const double* val = nullptr;
  int64_t length = 0;

  std::span<const int32_t> columns() const { return {col, static_cast<size_t>(length)}; }
};

/// Room for the entries that a stage leaves over, and that are no longer consecutive in the matrix.
class Leftovers {
 public:
  /// Forgets all, and returns room for this many entries.
  std::pair<int32_t*, double*> reset(int64_t entries) {
    if (entries > col_.size()) {
      col_ = Buffer<int32_t>(entries);
      val_ = Buffer<double>(entries);
    }
    used_ = 0;
    return {col_.data(), val_.data()};
  }

  void reset(std::span<const Row> rows) {
    int64_t entries = 0;
    for (const Row& row : rows) entries += row.length;
    reset(entries);
  }

  /// The entries of `row` for which `take(column, value)` is false.
  template <class Take>
  Row sift(Row row, Take take) {
    int32_t* col = col_.data() + used_;
    double* val = val_.data() + used_;
    int64_t kept = 0;
    for (int64_t k = 0; k < row.length; ++k) {
      col[kept] = row.col[k];
      val[kept] = row.val[k];
      kept += !take(row.col[k], row.val[k]);
    }
    used_ += kept;
    return {col, val, kept};
  }

 private:
  Buffer<int32_t> col_;
  Buffer<double> val_;
  int64_t used_ = 0;
};

/// What the work of a slice costs, in rough cycles. Only the ratios matter, and only for choosing among layouts.
struct Costs {
  std::array<double, 4> x;  ///< for a step, with runs of 1, 2, 4 and 8 columns
  double vector;            ///< of values
  double total;             ///< adding up the lanes of one row

  double step(int rows, int run = 1) const { return x[std::countr_zero(static_cast<unsigned>(run))] + rows * vector; }
};

}  // namespace spmvlab::packed
