#include <array>

#include "kernels/formats/bins/bins.hpp"
#include "kernels/simd/coded.hpp"

namespace spmvlab {
namespace {

template <Coding kCoding>
[[gnu::flatten]] void multiply_coded(Band band, const double* table, const double* x, double* products) {
  const Decoder<kCoding> decoder(table);
  x += band.first_column;
  for (int64_t v = 0; v < band.vectors; ++v, band.offset += kLanes, band.values += vector_bytes(kCoding)) {
    prefetch(band.values, kLookaheadBytes);
    prefetch(band.offset, kLookaheadBytes / 2);
    double* to = products + int64_t{band.destination[v]} * kLanes;
    unrolled<kRegs>([&](int reg) {
      stream(to + reg * kWidth, decoder.fma(band.values, reg, assemble(x, band.offset + reg * kWidth), splat(0)));
    });
  }
  end_streaming();
}

}  // namespace

template <>
void multiply_band<kIsa>(const Band& band, Coding coding, const double* table, const double* x, double* products) {
  constexpr std::array kByCoding{multiply_coded<Coding::full>, multiply_coded<Coding::single>,
                                 multiply_coded<Coding::table>, multiply_coded<Coding::flag>};
  kByCoding[static_cast<int>(coding)](band, table, x, products);
}

template <>
void add_up_bin<kIsa>(const Bin& bin, const double* products, double* sums, Product p) {
  const int64_t rows = bin.rows.end - bin.rows.begin;
  for (int64_t row = 0; row <= rows; row += kWidth) store(sums + row, splat(0));
  const uint16_t* offset = bin.offset;
  const double* end = products + bin.vectors.end * kLanes;
  for (products += bin.vectors.begin * kLanes; products < end; products += kLanes, offset += kLanes) {
    prefetch(products, kLookaheadBytes);
    prefetch(offset, kLookaheadBytes / 2);
    const Indices<uint16_t, kLanes> row(offset);
    unrolled<kLanes>([&](int lane) { sums[row[lane]] += products[lane]; });
  }
  for (int64_t row = 0; row < rows; ++row) finish_row(p, p.y + bin.rows.begin + row, sums[row]);
}

}  // namespace spmvlab
