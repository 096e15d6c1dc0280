#include <algorithm>

#include "kernels/formats/msr/msr.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

// Two entries at a time: short rows would leave most lanes of a wider vector empty.
void sum_off_diagonal(MsrCursor& at, int64_t rows, const double* x, double* sums) {
  const int32_t* col = at.col;
  const double* val = at.val;
  int64_t end = 0;
  for (int64_t i = 0; i < rows; ++i) {
    int64_t k = end;
    prefetch(val + k, kLookaheadBytes);
    prefetch(col + k, kLookaheadBytes / 2);
    end += at.length[i];
    auto pair = join(0.0, 0.0);
    if (at.length[i] % 2 != 0) {
      pair = join(val[k] * x[col[k]], 0.0);
      ++k;
    }
    for (; k < end; k += 2) pair += load_piece<2>(val + k) * assemble_runs<1, 2>(x, Indices<int32_t, 2>(col + k), 0);
    sums[i] = sum(pair);
  }
  at.length += rows;
  at.col += end;
  at.val += end;
}

void add_diagonal(const double* diagonal, int64_t count, const double* x, double* sums) {
  int64_t i = 0;
  for (; i + kWidth <= count; i += kWidth) {
    prefetch(diagonal + i, kLookaheadBytes / 4);
    store(sums + i, fma_stored(load(diagonal + i), load(x + i), load(sums + i)));
  }
  for (; i < count; ++i) sums[i] = add_stored(diagonal[i], x[i], sums[i]);
}

}  // namespace

template <>
MsrCursor msr_multiply<kIsa>(MsrCursor at, Range rows, Product p) {
  alignas(64) double sums[kMsrTileRows];
  for (int64_t row = rows.begin; row < rows.end; row += kMsrTileRows) {
    const int64_t height = std::min(kMsrTileRows, rows.end - row);
    sum_off_diagonal(at, height, p.x, sums);
    const int64_t first = std::max(row, at.diagonal_rows.begin);
    if (const int64_t count = std::min(row + height, at.diagonal_rows.end) - first; count > 0) {
      add_diagonal(at.diagonal, count, p.x + (first + at.offset), sums + (first - row));
      at.diagonal += count;
    }
    finish_rows(p, p.y + row, sums, height);
  }
  return at;
}

}  // namespace spmvlab
