#include "kernels/formats/dense/dense.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

template <int kStreams>
[[gnu::flatten]] void multiply_rows(const double* val, int64_t cols, Range rows, int64_t gap, Product p) {
  for (int64_t row = rows.begin; row < rows.end; ++row, val += cols) {
    double totals[kStreams];
    dot_stored<kStreams>(val, gap * cols, p.x, cols, totals);
    unrolled<kStreams>([&](int stream) { finish_row(p, p.y + row + stream * gap, totals[stream]); });
  }
}

}  // namespace

template <>
void dense_multiply<kIsa>(const double* val, int64_t cols, Range rows, int64_t gap, Product p) {
  (gap > 0 ? multiply_rows<kDenseStreams> : multiply_rows<1>)(val, cols, rows, gap, p);
}

}  // namespace spmvlab
