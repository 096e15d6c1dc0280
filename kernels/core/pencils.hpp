// Orders of rows for a grid that is numbered line by line and plane by plane. For any other matrix they are just some
// permutation.
#pragma once

#include <functional>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// How many rows apart neighbours are along the two outer axes, as samples suggest.
struct GridSteps {
  explicit GridSteps(const CsrView& a);

  int64_t plane = 0;
  int64_t line = 0;
};

/// Calls `use` for stretches that cover `all`: a patch of about `rows` rows of every plane, then the next patch of
/// every plane. A patch takes `width` rows of each of its lines, or whole lines for a width of 0. With 0 `rows` the
/// order is the natural one.
void for_each_stretch(GridSteps steps, Range all, int64_t rows, int64_t width, const std::function<void(Range)>& use);

/// All rows of `a` in that order.
Buffer<int32_t> pencil_order(const CsrView& a, int64_t rows, int64_t width);

}  // namespace spmvlab
