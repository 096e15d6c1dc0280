#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/formats/bcsr/bcsr.hpp"
#include "kernels/simd/rows.hpp"

namespace spmvlab {
namespace {

/// Some consecutive blocks.
struct Blocks {
  const int32_t* col;
  const double* val;
  int64_t count;
};

/// One row of them, passing over the padding. Its values are `stride` apart.
[[gnu::noinline]] double sum_stored(Blocks a, int size, int stride, const double* x) {
  double total = 0;
  for (int64_t block = 0; block < a.count; ++block, a.val += size * size)
    for (int c = 0; c < size; ++c) total = add_stored(a.val[c * stride], x[a.col[block] + c], total);
  return total;
}

/// Padding is multiplied like any zero, which changes nothing while x is finite.
template <int kSize>
struct Shape {
  /// A line of a block takes the narrowest vectors that hold it. Lanes past its end hold the next line's values.
  static constexpr int kPiece = std::min<int>(kWidth, std::bit_ceil<unsigned>(kSize));
  static constexpr int kPieces = (kSize + kPiece - 1) / kPiece;
  static constexpr int kLastLanes = kSize - (kPieces - 1) * kPiece;
  static constexpr int kValues = kSize * kSize;
  using Piece = decltype(load_piece<kPiece>(nullptr));

  /// Lines that this passes over come with their neighbours.
  static void prefetch_block(Fetching fetching, const double* val) {
    if constexpr (kSize > 1) prefetch_stream<std::max((kValues + kLanes / 2) / kLanes, 1)>(fetching, val);
  }

  /// Adds the products of plain blocks to `sums`, a lane for each row.
  template <int kChains>
  static void add_plain(Blocks a, Fetching fetching, const double* all_x, Piece* sums) {
    Piece chains[kChains][kPieces] = {};
    for (const int32_t* const end = a.col + a.count; a.col != end; ++a.col, a.val += kValues) {
      prefetch_block(fetching, a.val);
      const double* x = all_x + *a.col;
      unrolled<kSize * kPieces>([&](int k) {
        const int c = k / kPieces;
        chains[c % kChains][k % kPieces] += load_piece<kPiece>(a.val + c * kSize + k % kPieces * kPiece) * x[c];
      });
    }
    unrolled<kPieces>([&](int k) { sums[k] = chains[0][k]; });
    unrolled<(kChains - 1) * kPieces>([&](int k) { sums[k % kPieces] += chains[1 + k / kPieces][k % kPieces]; });
  }

  /// Adds alpha times a line, in pieces, to as many entries of y.
  static void add_line(double* y, double alpha, const Piece* line) {
    unrolled<kPieces - 1>([&](int k) { add_first<kPiece>(y + k * kPiece, alpha, line[k]); });
    add_first<kLastLanes>(y + (kPieces - 1) * kPiece, alpha, line[kPieces - 1]);
  }

  /// The same for mirrored blocks, whose products with `own` it adds to y.
  static void add_mirrored(Blocks a, Fetching fetching, const double* own, const Product& p, Piece* sums) {
    Piece rows[kSize] = {};
    for (const int32_t* const end = a.col + a.count; a.col != end; ++a.col, a.val += kValues) {
      prefetch_block(fetching, a.val);
      const int64_t left = *a.col;
      Piece line[kPieces];
      unrolled<kPieces>([&](int k) {
        const Piece x = load_piece<kPiece>(p.x + left + k * kPiece);
        unrolled<kSize>([&](int r) {
          Piece values = once(load_piece<kPiece>(a.val + r * kSize + k * kPiece));
          if (kPieces > 1 && k == kPieces - 1) values = first_lanes<kLastLanes>(values);
          rows[r] += values * x;
          line[k] = r == 0 ? values * own[0] : line[k] + values * own[r];
        });
      });
      add_line(opaque(p.y + left), p.alpha, line);
    }
    const auto total = [&](int r) { return r < kSize ? sum<std::min(kSize, kPiece)>(rows[r]) : 0; };
    unrolled<kPieces>([&](int k) { sums[k] += piece_of<kPiece>(total, k * kPiece); });
  }
};

template <int kSize>
[[gnu::flatten]] BcsrCursor multiply_blocks(BcsrCursor at, Range rows, Fetching fetching, Product p) {
  using S = Shape<kSize>;
  for (int64_t row = rows.begin; row < rows.end; row += kSize) {
    const Blocks a{at.col, at.val, *at.blocks++};
    at.col += a.count;
    at.val += a.count * S::kValues;
    prefetch(a.col, kLookaheadBytes / S::kValues);
    typename S::Piece sums[S::kPieces];
    S::template add_plain<std::clamp(4 / S::kPieces, 1, kSize)>(a, fetching, p.x, sums);
    double totals[S::kPieces * S::kPiece];
    unrolled<S::kPieces>([&](int k) { store(totals + k * S::kPiece, sums[k]); });
    for (int r = 0; r < kSize; ++r) {
      if (!at.own_rows.contains(row + r)) continue;
      // Padding changes a sum only by making it NaN, so only those are done again.
      if (std::isnan(totals[r])) totals[r] = sum_stored({a.col, a.val + r, a.count}, kSize, kSize, p.x);
      finish_row(p, p.y + row + r, totals[r]);
    }
  }
  return at;
}

/// A block row, passing over the padding and over rows that are not in the matrix.
[[gnu::noinline]] void add_stored_row(Blocks plain, Blocks mirrored, int size, int64_t top, Range own, Product p) {
  for (int r = 0; r < size; ++r) {
    if (!own.contains(top + r)) continue;
    p.y[top + r] += p.alpha * (sum_stored({plain.col, plain.val + r, plain.count}, size, size, p.x) +
                               sum_stored({mirrored.col, mirrored.val + r * size, mirrored.count}, size, 1, p.x));
    for (int64_t b = 0; b < mirrored.count; ++b) {
      const auto left = static_cast<int32_t>(top);
      p.y[mirrored.col[b] + r] += p.alpha * sum_stored({&left, mirrored.val + b * size * size + r, 1}, size, size, p.x);
    }
  }
}

/// Sets y to beta y, and returns whether x is finite.
bool begin_window(Range rows, const Product& p) {
  Reg total = splat(0);
  int64_t row = rows.begin;
  for (; row + kWidth <= rows.end; row += kWidth) {
    total += load(p.x + row);
    finish_rows({0, p.x, p.beta, p.y}, p.y + row, splat(0));
  }
  for (; row < rows.end; ++row) {
    total += p.x[row];
    finish_row({0, p.x, p.beta, p.y}, p.y + row, 0);
  }
  return std::isfinite(sum(total));
}

template <int kSize>
[[gnu::flatten]] MirroredCursor multiply_mirrored(MirroredCursor from, Range rows, Fetching fetching, Product product) {
  using S = Shape<kSize>;
  const Product p = product;
  MirroredCursor at = from;
  for (int64_t first = rows.begin; first < rows.end; first += kSortedBlockRows * kSize) {
    const Range window{std::max(first, at.own_rows.begin), std::min(first + kSortedBlockRows * kSize, rows.end)};
    at.finite = begin_window(window, p) && at.finite;
    const bool whole = window.begin == first && window.size() % kSize == 0;

    for (int64_t turn = first; turn < window.end; turn += kSize, ++at.row) {
      const int64_t top = first + at.row->top;
      const Blocks plain{at.col, at.val, at.row->plain};
      const Blocks mirrored{plain.col + plain.count, plain.val + plain.count * S::kValues, at.row->mirrored};
      at.col = mirrored.col + mirrored.count;
      at.val = mirrored.val + mirrored.count * S::kValues;
      with_level(fetching.into_l1, [&]<int kLevel>() {
        prefetch<kLevel>(at.col, kLookaheadBytes / 8);
        prefetch<kLevel>(at.row, kLookaheadBytes / 16);
        prefetch<kLevel>(p.x, 8 * turn + kLookaheadBytes / 2);
        prefetch<kLevel>(p.y, 8 * turn + kLookaheadBytes / 2);
      });

      typename S::Piece sums[S::kPieces];
      S::template add_plain<1>(plain, fetching, p.x, sums);
      auto check = sums[0];
      unrolled<S::kPieces - 1>([&](int k) { check += sums[k + 1]; });
      if (!whole || !at.finite || std::isnan(sum(check))) {
        add_stored_row(plain, mirrored, kSize, top, window, product);
        continue;
      }
      double own[kSize];
      unrolled<kSize>([&](int r) { own[r] = p.x[top + r]; });
      S::add_mirrored(mirrored, fetching, own, p, sums);
      S::add_line(p.y + top, p.alpha, sums);
    }
  }
  return at;
}

}  // namespace

template <>
BcsrKernel bcsr_kernel<kIsa>(int size) {
  constexpr std::array<BcsrKernel, kLargestBlock> kKernels{multiply_blocks<1>, multiply_blocks<2>, multiply_blocks<3>,
                                                           multiply_blocks<4>, multiply_blocks<5>, multiply_blocks<6>,
                                                           multiply_blocks<7>, multiply_blocks<8>};
  return kKernels[size - 1];
}

template <>
MirroredKernel mirrored_bcsr_kernel<kIsa>(int size) {
  constexpr std::array<MirroredKernel, kLargestBlock> kKernels{
      multiply_mirrored<1>, multiply_mirrored<2>, multiply_mirrored<3>, multiply_mirrored<4>,
      multiply_mirrored<5>, multiply_mirrored<6>, multiply_mirrored<7>, multiply_mirrored<8>};
  return kKernels[size - 1];
}

}  // namespace spmvlab
