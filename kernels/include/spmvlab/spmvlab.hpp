// libspmvlab for C++20: spmvlab.h with ownership, spans and exceptions.
#pragma once

#include <spmvlab/spmvlab.h>

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace spmvlab {

/// Every failure is a std::runtime_error that names the cause.
class Matrix {
 public:
  Matrix(int64_t rows, int64_t cols, std::span<const int64_t> row_start, std::span<const int32_t> col,
         std::span<const double> val, const std::string& kernel = "auto")
      : rows_(rows), cols_(cols) {
    check_arrays(row_start, col, val);
    spmvlab_matrix* made = nullptr;
    check(spmvlab_from_csr(&made, rows, cols, row_start.data(), col.data(), val.data(), kernel.c_str()));
    handle_.reset(made);
  }

  /// y = alpha A x + beta y
  void multiply(std::span<const double> x, std::span<double> y, double alpha = 1, double beta = 0) const {
    require(std::ssize(x) == cols_ && std::ssize(y) == rows_, "x needs an entry for each column, and y for each row");
    check(spmvlab_multiply(handle(), alpha, x.data(), beta, y.data()));
  }

  /// The same for `k` vectors, stored with no gaps.
  void multiply_block(int64_t k, bool row_major, std::span<const double> x, std::span<double> y, double alpha = 1,
                      double beta = 0) const {
    require(std::ssize(x) == k * cols_ && std::ssize(y) == k * rows_,
            "X needs k entries for each column, and Y for each row");
    check(spmvlab_multiply_block(handle(), k, row_major, alpha, x.data(), row_major ? k : cols_, beta, y.data(),
                                 row_major ? k : rows_));
  }

  void update_values(std::span<const int64_t> row_start, std::span<const int32_t> col, std::span<const double> val) {
    check_arrays(row_start, col, val);
    check(spmvlab_update_values(handle_.get(), row_start.data(), col.data(), val.data()));
  }

  int64_t rows() const { return rows_; }
  int64_t cols() const { return cols_; }
  std::string chosen() const { return spmvlab_chosen(handle()); }
  std::string why() const { return spmvlab_why(handle()); }
  spmvlab_matrix* handle() const { return handle_.get(); }

 private:
  static void require(bool holds, const char* message) {
    if (!holds) throw std::runtime_error(message);
  }
  static void check(int status) {
    if (status != 0) throw std::runtime_error(spmvlab_last_error());
  }
  void check_arrays(std::span<const int64_t> row_start, std::span<const int32_t> col,
                    std::span<const double> val) const {
    require(rows_ >= 0 && std::ssize(row_start) == rows_ + 1, "row_start needs an entry for each row, and one more");
    require(std::ssize(col) >= row_start.back() && std::ssize(val) >= row_start.back(),
            "col or val ends before the last row");
  }

  int64_t rows_;
  int64_t cols_;
  std::unique_ptr<spmvlab_matrix, decltype(&spmvlab_free)> handle_{nullptr, spmvlab_free};
};

}  // namespace spmvlab
