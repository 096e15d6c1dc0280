#include <algorithm>

#include "kernels/formats/bins/layout.hpp"
#include "kernels/simd/coded.hpp"

namespace spmvlab::bins {
namespace {

/// Calls `use(vector, reg, products)` for all the entries.
template <Coding kCoding, class Use>
[[gnu::flatten]] void multiply_coded(Entries at, Values values, const double* x, Use use) {
  const Decoder<kCoding> decoder(values.table);
  for (int64_t v = 0; v < at.vectors; ++v, at.column += kLanes, at.values += vector_bytes(kCoding)) {
    prefetch_stream(values.fetching, at.values);
    prefetch(at.column, kLookaheadBytes / 2);
    unrolled<kRegs>(
        [&](int reg) { use(v, reg, decoder.fma(at.values, reg, assemble(x, at.column + reg * kWidth), splat(0))); });
  }
}

template <class Use>
void multiply(const Entries& entries, Values values, const double* x, Use use) {
  for_coding(values.coding, [&]<Coding kCoding>() { multiply_coded<kCoding>(entries, values, x, use); });
}

}  // namespace

template <>
void multiply_band<kIsa>(const Entries& band, Values values, const double* x, int64_t columns, double* products) {
  // Read at random, the next band of x would come a few lines at a time.
  for (int64_t k = 0; k < std::min(columns, band.vectors * kLanes); k += kLanes) prefetch(x + k, 8 * columns);
  multiply(band, values, x, [products, destination = band.destination](int64_t v, int reg, Reg some) {
    if (reg == 0) prefetch(destination + v, kLookaheadBytes / 8);
    stream(products + int64_t{destination[v]} * kLanes + reg * kWidth, some);
  });
  end_streaming();
}

template <>
void add_up_bin<kIsa>(const Bin& bin, Values values, const double* products, double* sums, Product p) {
  const int64_t rows = bin.rows.end - bin.rows.begin;
  for (int64_t i = 0; i <= rows; i += kWidth) store(sums + i, splat(0));
  const uint16_t* row = bin.row;
  const double* end = products + bin.products.end * kLanes;
  for (products += bin.products.begin * kLanes; products < end; products += kLanes, row += kLanes) {
    prefetch_stream(values.fetching, products);
    prefetch(row, kLookaheadBytes / 2);
    const Indices<uint16_t, kLanes> to(row);
    unrolled<kLanes>([&](int lane) { sums[to[lane]] += products[lane]; });
  }
  multiply(bin.hot, values, p.x, [=](int64_t v, int reg, Reg some) {
    if (reg == 0) prefetch(row + v * kLanes, kLookaheadBytes / 2);
    const Indices<uint16_t, kWidth> to(row + v * kLanes + reg * kWidth);
    for_each_piece<1>(some, 0, [&](int lane, double product) { sums[to[lane]] += product; });
  });

  double* y = p.y + bin.rows.begin;
  int64_t i = 0;
  if (can_stream(p, y))
    for (; i + kWidth <= rows; i += kWidth) stream(y + i, splat(p.alpha) * load(sums + i));
  end_streaming();
  for (; i < rows; ++i) finish_row(p, y + i, sums[i]);
}

}  // namespace spmvlab::bins
