#include "runtime/algorithms/sums_kernel.hpp"

#include "kernels/simd/pieces.hpp"

namespace spmvlab {

template <>
IterationSums iteration_sums<kIsa>(const double* x, const double* y, int64_t count, double shift) {
  Reg xy[2] = {};
  Reg yy[2] = {};
  Reg rr[2] = {};
  const auto add = [&](int chain, Reg some_x, Reg some_y) {
    const Reg r = fma(splat(-shift), some_x, some_y);
    xy[chain] = fma(some_x, some_y, xy[chain]);
    yy[chain] = fma(some_y, some_y, yy[chain]);
    rr[chain] = fma(r, r, rr[chain]);
  };
  int64_t i = 0;
  for (; i + 2 * kWidth <= count; i += 2 * kWidth)
    unrolled<2>([&](int c) { add(c, load(x + i + c * kWidth), load(y + i + c * kWidth)); });
  for (; i < count; i += kWidth) {
    const int rest = count - i < kWidth ? static_cast<int>(count - i) : kWidth;
    add(0, load_first(x + i, rest), load_first(y + i, rest));
  }
  return {sum(xy[0] + xy[1]), sum(yy[0] + yy[1]), sum(rr[0] + rr[1])};
}

}  // namespace spmvlab
