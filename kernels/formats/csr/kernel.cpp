#include "kernels/formats/csr/csr.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab {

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
