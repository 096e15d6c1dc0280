#include <array>

#include "kernels/formats/csr/csr.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab {
namespace {

template <int kFactor>
void csr_scalar(const CsrChunk& a, Product p) {
  const uint32_t* start = a.start;
  for (int64_t row = a.rows.begin; row < a.rows.end; ++row, ++start) {
    std::array<double, kFactor> sums{};
    int64_t k = start[0];
    if constexpr (kFactor > 1) {
      for (; k + kFactor <= start[1]; k += kFactor)
        for (int u = 0; u < kFactor; ++u) sums[u] += a.val[k + u] * p.x[a.col[k + u]];
    }
    for (; k < start[1]; ++k) sums[0] += a.val[k] * p.x[a.col[k]];
    for (int u = 1; u < kFactor; ++u) sums[0] += sums[u];
    finish_row(p, p.y + row, sums[0]);
  }
}

}  // namespace

template <>
CsrKernel csr_unrolled<kIsa>(int factor) {
  constexpr std::array kKernels{csr_scalar<1>, csr_scalar<2>, csr_scalar<3>, csr_scalar<4>,
                                csr_scalar<5>, csr_scalar<6>, csr_scalar<7>, csr_scalar<8>};
  return kKernels[factor - 1];
}

template <>
void csr_gather<kIsa>(const CsrChunk& a, Product p) {
  const uint32_t* start = a.start;
  for (int64_t row = a.rows.begin; row < a.rows.end; ++row, ++start) {
    Reg sums = splat(0);
    int64_t k = start[0];
    for (; k + kWidth <= start[1]; k += kWidth) sums = fma(load(a.val + k), gather(p.x, a.col + k), sums);
    if (const int rest = static_cast<int>(start[1] - k); rest > 0)
      sums = fma(load_first(a.val + k, rest), gather_first(p.x, a.col + k, rest), sums);
    finish_row(p, p.y + row, sum(sums));
  }
}

}  // namespace spmvlab
