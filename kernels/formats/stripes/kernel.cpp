#include "kernels/formats/stripes/stripes.hpp"
#include "kernels/simd/panel.hpp"

namespace spmvlab {
namespace {

template <class Shape>
[[gnu::flatten]] void add_stripe(const Shape shape, const Stripe a, const Product p, const Panel panel) {
  constexpr int kAhead = kStripeAhead / Shape::kLines;
  double* const all_y = p.y + a.rows.begin * panel.ldy;
  // All pieces are read before any is written, since they may overlap.
  const auto set_row = [&](double* y, const auto& piece_at) {
    typename Shape::Piece pieces[Shape::kPieces];
    unrolled<Shape::kPieces>([&](int piece) { pieces[piece] = piece_at(piece); });
    unrolled<Shape::kPieces>([&](int piece) { store(y + shape.place(piece), pieces[piece]); });
  };
  for (int64_t i = 0; i < a.rows.end - a.rows.begin && p.beta != 1; ++i) {
    double* y = all_y + i * panel.ldy;
    shape.prefetch(y + kAhead * panel.ldy);
    set_row(y, [&](int piece) { return p.beta == 0 ? typename Shape::Piece{} : p.beta * shape.load(y, piece); });
  }
  for (int64_t k = 0; k < a.entries; ++k) {
    if (k % kLanes == 0) {
      prefetch(a.val + k, kLookaheadBytes / 2);
      prefetch(a.col + k, kLookaheadBytes / 2);
      prefetch(a.row + k, kLookaheadBytes / 2);
    }
    shape.prefetch(p.x + a.col[k + kAhead] * panel.ldx);
    const double* x = p.x + a.col[k] * panel.ldx;
    double* y = all_y + a.row[k] * panel.ldy;
    const double value = p.alpha * a.val[k];
    set_row(y, [&](int piece) { return shape.load(y, piece) + value * shape.load(x, piece); });
  }
}

}  // namespace

template <>
void multiply_stripe<kIsa>(const Stripe& stripe, Product p, Panel panel) {
  for_each_pass<1>(p, panel, [&](auto shape, const Product& pass) { add_stripe(shape, stripe, pass, panel); });
}

}  // namespace spmvlab
