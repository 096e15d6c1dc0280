#pragma once

#include "kernels/core/csr.hpp"

namespace spmvlab::panels {

/// For a grid that is numbered line by line and plane by plane: a patch of about `rows` rows of every plane, then the
/// next patch of every plane. A patch takes `width` rows of each of its lines, or whole lines for a width of 0. With 0
/// `rows` the order is the natural one, and for any other matrix it is some permutation.
Buffer<int32_t> pencil_order(const CsrView& a, int64_t rows, int64_t width);

}  // namespace spmvlab::panels
