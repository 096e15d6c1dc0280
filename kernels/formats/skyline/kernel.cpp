#include "kernels/formats/skyline/skyline.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

void add_column(const double* val, int64_t height, double alpha, double x, double* y) {
  int64_t i = 0;
  for (; i + kWidth <= height; i += kWidth) {
    prefetch(val + i, kLookaheadBytes);
    store(y + i, fma(splat(alpha), fma_stored(load(val + i), splat(x), splat(0)), load(y + i)));
  }
  for (; i < height; ++i) y[i] += alpha * add_stored(val[i], x, 0);
}

}  // namespace

template <>
SkylineCursor skyline_multiply<kIsa>(SkylineCursor at, Range rows, Product p) {
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const int64_t length = *at.length++;
    double total = 0;
    dot_stored<1>(at.lower, 0, p.x + (at.edge.end_of_row(row) - length), length, &total);
    finish_row(p, p.y + row, total);
    at.lower += length;
  }
  for (; at.column != at.columns_end && at.edge.end_of_column(at.column->col) <= rows.end; ++at.column) {
    const auto [col, first_row] = *at.column;
    const int64_t height = at.edge.end_of_column(col) - first_row;
    add_column(at.upper, height, p.alpha, p.x[col], p.y + first_row);
    at.upper += height;
  }
  return at;
}

}  // namespace spmvlab
