// Compressed sparse rows: the hub from which every format is built.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/core/buffer.hpp"
#include "kernels/core/range.hpp"

namespace spmvlab {

/// The most rows or columns that one process can hold.
constexpr int64_t kMaxDimension = std::numeric_limits<int32_t>::max();

/// Borrowed arrays. Row i holds the entries from start[i] up to start[i + 1]; start[0] is 0.
/// Unless a function says otherwise, each row's columns are strictly ascending.
struct CsrView {
  int64_t rows = 0;
  int64_t cols = 0;
  const int64_t* start = nullptr;
  const int32_t* col = nullptr;
  const double* val = nullptr;

  int64_t nnz() const { return start[rows]; }
  int64_t length(int64_t row) const { return start[row + 1] - start[row]; }
};

struct Csr {
  int64_t rows = 0;
  int64_t cols = 0;
  Buffer<int64_t> start{1, 0};
  Buffer<int32_t> col;
  Buffer<double> val;

  Csr() = default;
  /// Uninitialised arrays, but for start[0].
  Csr(int64_t rows, int64_t cols, int64_t nnz);

  int64_t nnz() const { return start[rows]; }
  CsrView view() const { return {rows, cols, start.data(), col.data(), val.data()}; }
};

/// The size of CSR arrays. Doubles, because what a user asks for may overflow any integer.
inline double csr_bytes(double rows, double nnz) { return 8 * rows + 12 * nnz; }
inline double csr_bytes(const CsrView& a) {
  return csr_bytes(static_cast<double>(a.rows), static_cast<double>(a.nnz()));
}

/// Checks untrusted arrays and throws InputError at a fault. Returns whether all rows are strictly ascending.
bool validate(const CsrView& a);

/// The place of an entry in the arrays; -1 if there is none, or the row lies outside the matrix.
int64_t find_entry(const CsrView& a, int64_t row, int64_t col);

/// Sorts each row by column and sums repeated entries, in the order in which they were given.
void sort_and_merge(Csr& a);

/// A copy of some rows, which need not be sorted.
Csr copy_rows(const CsrView& a, Range rows);

}  // namespace spmvlab
