#include "kernels/core/csr.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

bool strictly_ascending(const int32_t* col, int64_t length) {
  return std::adjacent_find(col, col + length, std::greater_equal<>()) == col + length;
}

/// Returns whether the row repeats a column. `keys` and `values` are scratch.
bool sort_row(int32_t* col, double* val, int64_t length, std::vector<std::pair<int32_t, int64_t>>& keys,
              std::vector<double>& values) {
  keys.resize(length);
  for (int64_t k = 0; k < length; ++k) keys[k] = {col[k], k};
  std::ranges::sort(keys);
  values.assign(val, val + length);
  for (int64_t k = 0; k < length; ++k) {
    col[k] = keys[k].first;
    val[k] = values[keys[k].second];
  }
  return !strictly_ascending(col, length);
}

void merge_repeats(Csr& a) {
  int64_t kept = 0;
  for (int64_t row = 0, k = 0; row < a.rows; ++row) {
    for (; k < a.start[row + 1]; ++k) {
      if (kept > a.start[row] && a.col[kept - 1] == a.col[k]) {
        a.val[kept - 1] += a.val[k];
      } else {
        a.col[kept] = a.col[k];
        a.val[kept++] = a.val[k];
      }
    }
    a.start[row + 1] = kept;
  }
  a.col.truncate(kept);
  a.val.truncate(kept);
}

void validate_starts(const CsrView& a) {
  if (a.rows < 0 || a.cols < 0 || a.rows > kMaxDimension || a.cols > kMaxDimension)
    throw InputError("a matrix of " + std::to_string(a.rows) + " x " + std::to_string(a.cols) +
                     ": rows and columns must number from 0 to " + std::to_string(kMaxDimension));
  if (a.start == nullptr) throw InputError("row_start is null");
  if (a.start[0] != 0) throw InputError("row_start[0] is " + std::to_string(a.start[0]) + "; indices start at 0");
  if (const int64_t* fall = std::is_sorted_until(a.start, a.start + a.rows + 1); fall <= a.start + a.rows)
    throw InputError("row_start[" + std::to_string(fall - a.start) + "] is less than the start before it");
  if (a.nnz() > 0 && (a.col == nullptr || a.val == nullptr)) throw InputError("col or val is null");
}

}  // namespace

Csr::Csr(int64_t rows, int64_t cols, int64_t nnz) : rows(rows), cols(cols), start(rows + 1), col(nnz), val(nnz) {
  start[0] = 0;
}

bool validate(const CsrView& a) {
  validate_starts(a);
  if (a.nnz() == 0) return true;
  // Rows are sorted exactly if every descent in the column array lies on a row boundary. Counting both kinds needs no
  // loop over each row, and so vectorises.
  std::atomic<int64_t> descents_inside_rows = 0;
  std::atomic<bool> in_range = true;
  const auto cols = static_cast<uint32_t>(a.cols);
  for_each_share(a.nnz() - 1, [&, col = a.col](Range share) {
    int64_t descents = 0;
    uint32_t outside = static_cast<uint32_t>(col[0]) >= cols;
    for (int64_t k = share.begin; k < share.end; ++k) {
      descents += col[k + 1] <= col[k];
      outside |= static_cast<uint32_t>(col[k + 1]) >= cols;
    }
    descents_inside_rows += descents;
    if (outside != 0) in_range = false;
  });
  if (!in_range) {
    const int32_t* bad = std::find_if(a.col, a.col + a.nnz(), [&](int32_t c) { return c < 0 || c >= a.cols; });
    throw InputError("col[" + std::to_string(bad - a.col) + "] is " + std::to_string(*bad) + ", outside the " +
                     std::to_string(a.cols) + " columns, which count from 0");
  }
  for_each_share(a.rows, [&](Range share) {
    int64_t descents = 0;
    for (int64_t row = share.begin; row < share.end; ++row)
      if (const int64_t k = a.start[row]; k > 0 && k < a.start[row + 1]) descents += a.col[k] <= a.col[k - 1];
    descents_inside_rows -= descents;
  });
  return descents_inside_rows == 0;
}

int64_t find_entry(const CsrView& a, int64_t row, int64_t col) {
  if (row < 0 || row >= a.rows) return -1;
  const int32_t* end = a.col + a.start[row + 1];
  const int32_t* found = std::lower_bound(a.col + a.start[row], end, col);
  return found != end && *found == col ? found - a.col : -1;
}

void sort_and_merge(Csr& a) {
  std::atomic<bool> repeats = false;
  for_each_share(a.rows, [&](Range share) {
    std::vector<std::pair<int32_t, int64_t>> keys;
    std::vector<double> values;
    for (int64_t row = share.begin; row < share.end; ++row) {
      const int64_t first = a.start[row];
      const int64_t length = a.start[row + 1] - first;
      if (strictly_ascending(a.col.data() + first, length)) continue;
      if (sort_row(a.col.data() + first, a.val.data() + first, length, keys, values)) repeats = true;
    }
  });
  if (repeats) merge_repeats(a);
}

Csr copy_rows(const CsrView& a, Range rows) {
  const int64_t base = a.start[rows.begin];
  Csr copy(rows.size(), a.cols, a.start[rows.end] - base);
  for_each_share(rows.size(), [&](Range share) {
    const int64_t* start = a.start + rows.begin;
    for (int64_t row = share.begin; row < share.end; ++row) copy.start[row + 1] = start[row + 1] - base;
    const int64_t first = start[share.begin];
    std::copy(a.col + first, a.col + start[share.end], copy.col.data() + (first - base));
    std::copy(a.val + first, a.val + start[share.end], copy.val.data() + (first - base));
  });
  return copy;
}

}  // namespace spmvlab
