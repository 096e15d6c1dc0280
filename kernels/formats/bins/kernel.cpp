#include <algorithm>

#include "kernels/formats/bins/layout.hpp"
#include "kernels/simd/coded.hpp"
#include "kernels/simd/panel.hpp"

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

// A row of X, of products or of sums, in scratch memory.
constexpr int kWords = kMostVectors;
using Piece = decltype(load_piece<std::min(kWidth, kWords)>(nullptr));
constexpr int kPieces = kWords / kLanesOf<Piece>;

template <class Use>
void with_scratch_row(const Panel& panel, const Use& use) {
  with_panel_row<kPieces>(std::min<int64_t>(panel.vectors, kWords), 0, use);
}

/// Calls `use(vector, lane, word, piece)` for each piece of each entry's products with a row of `x`.
template <class Use>
[[gnu::flatten]] void multiply_rows(Entries at, Values values, const double* x, Use use) {
  for_coding(values.coding, [&]<Coding kCoding>() {
    const Decoder<kCoding> decoder(values.table);
    for (int64_t v = 0; v < at.vectors; ++v, at.column += kLanes, at.values += vector_bytes(kCoding)) {
      prefetch(at.values, kLookaheadBytes / 2);
      prefetch(at.column, kLookaheadBytes / 4);
      double decoded[kLanes];
      if constexpr (kCoding != Coding::full)
        unrolled<kRegs>(
            [&](int reg) { store(decoded + reg * kWidth, decoder.fma(at.values, reg, splat(1), splat(0))); });
      // What padding makes of x is summed in a row of its own.
      const double* value = kCoding == Coding::full ? reinterpret_cast<const double*>(at.values) : decoded;
      const Indices<uint16_t, kLanes> column(at.column);
      unrolled<kLanes>([&](int lane) {
        const double factor = value[lane];
        unrolled<kPieces>([&](int piece) {
          const int word = piece * kLanesOf<Piece>;
          use(v, lane, word, factor * load<Piece>(x + column[lane] * kWords + word));
        });
      });
    }
  });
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

template <>
[[gnu::flatten]] void copy_rows_of_x<kIsa>(const double* x, Panel panel, const int32_t* columns, int64_t count,
                                           double* to) {
  constexpr int64_t kAhead = 32;
  const auto row = [&](int64_t k) {
    return x + (columns != nullptr ? columns[std::min(k, count - 1)] : k) * panel.ldx;
  };
  with_scratch_row(panel, [&]<class Shape>(Shape shape) {
    for (int64_t k = 0; k < count; ++k, to += kWords) {
      shape.template prefetch<1>(row(k + kAhead));
      if (shape.vectors < kWords) std::fill_n(to, kWords, 0);
      unrolled<Shape::kPieces>([&](int piece) { store(to + shape.place(piece), shape.load(row(k), piece)); });
    }
  });
}

template <>
void multiply_band_panel<kIsa>(const Entries& band, Values values, const double* x, double* products) {
  multiply_rows(band, values, x, [products, destination = band.destination](int64_t v, int lane, int word, Piece some) {
    if (lane + word == 0) prefetch(destination + v, kLookaheadBytes / 8);
    stream_piece(products + (int64_t{destination[v]} * kLanes + lane) * kWords + word, some);
  });
  end_streaming();
}

template <>
[[gnu::flatten]] void add_up_bin_panel<kIsa>(const Bin& bin, Values values, const double* products, double* sums,
                                             Product p, Panel panel) {
  const int64_t rows = bin.rows.end - bin.rows.begin;
  std::fill_n(sums, (rows + 1) * kWords, 0);
  const uint16_t* row = bin.row;
  const double* const end = products + bin.products.end * kLanes * kWords;
  for (products += bin.products.begin * kLanes * kWords; products < end; products += kLanes * kWords, row += kLanes) {
    prefetch_stream<kWords>(values.fetching, products);
    prefetch(row, kLookaheadBytes / 4);
    const Indices<uint16_t, kLanes> to(row);
    unrolled<kLanes * kPieces>([&](int k) {
      add_to(sums + to[k / kPieces] * kWords + k % kPieces * kLanesOf<Piece>,
             load<Piece>(products + k * kLanesOf<Piece>));
    });
  }
  multiply_rows(bin.hot, values, p.x, [=](int64_t v, int lane, int word, Piece some) {
    if (lane + word == 0) prefetch(row + v * kLanes, kLookaheadBytes / 4);
    add_to(sums + int64_t{row[v * kLanes + lane]} * kWords + word, some);
  });

  with_scratch_row(panel, [&]<class Shape>(Shape shape) {
    const Finisher finish(p, shape.vectors == Shape::kWords && streams_whole_lines(p, panel.vectors, panel.ldy, true));
    for (int64_t i = 0; i < rows; ++i) {
      typename Shape::Piece pieces[Shape::kPieces];
      unrolled<Shape::kPieces>([&](int piece) { pieces[piece] = shape.load(sums + i * kWords, piece); });
      finish(pieces, [&](int piece) { return p.y + (bin.rows.begin + i) * panel.ldy + shape.place(piece); });
    }
  });
  end_streaming();
}

}  // namespace spmvlab::bins
