#pragma once

#include <cstdint>

namespace spmvlab {

/// y = alpha A x + beta y. With beta = 0, y is only written.
struct Product {
  double alpha = 1;
  const double* x = nullptr;
  double beta = 0;
  double* y = nullptr;
};

/// Several vectors side by side: entry i of each is in row i of X or Y.
struct Panel {
  int64_t vectors = 1;
  int64_t ldx = 1;  ///< from one row to the next
  int64_t ldy = 1;
};

/// Stores one row's result. Always inlined, since files built for different instruction sets share it.
[[gnu::always_inline]] inline void finish_row(const Product& p, double* y, double sum) {
  *y = p.beta == 0 ? p.alpha * sum : p.alpha * sum + p.beta * *y;
}

}  // namespace spmvlab
