#include "kernels/formats/sell/sell.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab {
namespace {

template <bool kGather, class Index>
void multiply_slice(SellChunk& a, const double* x, const Index*& index, const Product& p) {
  const int64_t size = a.slice->steps * a.c;
  for (int64_t lane = 0; lane < a.c; lane += kLanes, a.row += kLanes) {
    Reg sums[kRegs] = {};
    for (int64_t k = lane; k < size; k += a.c) {
      unrolled<kRegs>([&](int r) {
        const Index* at = index + k + r * kWidth;
        sums[r] = fma_stored(load(a.val + k + r * kWidth), kGather ? gather(x, at) : assemble(x, at), sums[r]);
      });
    }
    unrolled<kLanes>([&](int l) {
      if (a.row[l] >= 0) finish_row(p, p.y + a.row[l], sums[l / kWidth][l % kWidth]);
    });
  }
  index += size;
  a.val += size;
}

template <bool kGather>
[[gnu::flatten]] void multiply_chunk(SellChunk a, Product p) {
  for (; a.slices > 0; --a.slices, ++a.slice) {
    if (a.slice->first_column >= 0) {
      multiply_slice<kGather>(a, p.x + a.slice->first_column, a.offset, p);
    } else {
      multiply_slice<kGather>(a, p.x, a.col, p);
    }
  }
}

}  // namespace

template <>
void sell_multiply<kIsa>(const SellChunk& a, bool use_gather, Product p) {
  (use_gather ? multiply_chunk<true> : multiply_chunk<false>)(a, p);
}

}  // namespace spmvlab
