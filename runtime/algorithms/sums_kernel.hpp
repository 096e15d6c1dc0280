#pragma once

#include <cstdint>

#include "kernels/core/isa.hpp"

namespace spmvlab {

struct IterationSums {
  double xy, yy, rr;
};

/// x.y, y.y and r.r in one pass, with r = y - shift x.
template <Isa>
IterationSums iteration_sums(const double* x, const double* y, int64_t count, double shift);

}  // namespace spmvlab
