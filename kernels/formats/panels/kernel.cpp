#include <algorithm>
#include <span>

#include "kernels/formats/panels/walk.hpp"

namespace spmvlab::panels {
namespace {

/// Single rows ask for their values at each step, too often to look up a braided lead.
constexpr int kValueLeadBytes = 2048;

const double* past(const double* x, int64_t bytes) {
  return reinterpret_cast<const double*>(reinterpret_cast<const char*>(x) + bytes);
}

template <int kLevel, bool kCoded, bool kAheadOfEach, class Index, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_rows(const Shape shape, const Section& a, const Index* first_index,
                                                   const Options& options, const Product& p, const Panel& panel) {
  constexpr int kPieces = Shape::kPieces;
  const Writer<1, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int64_t row_bytes = 8 * ldx;
  const double* const table = a.val;
  const int32_t* row = a.row;
  int64_t at = 0;

  // Of kRows rows side by side, whose entries are `stride` apart from `first` on.
  const auto multiply = [&]<int kRows>(int64_t first, int64_t stride, int64_t length) {
    prefetcher.before_groups<kRows>(shape, row, all_x, ldx);
    const double* x[kRows];
    writer.template before_groups<kRows>(row);
    unrolled<kRows>([&](int r) {
      x[r] = sizeof(Index) == 2 ? opaque(past(all_x, (int64_t{row[r]} - kOffsetBias) * row_bytes)) : all_x;
    });
    at += kRows * length;
    typename Shape::Piece sums[kRows * kPieces] = {};
    const double* val = table + first;
    const uint8_t* code = kCoded ? a.code + first : nullptr;
    for (const Index *index = first_index + first, *end = index + length * stride; index < end; index += stride) {
      kCoded ? prefetch<1>(code, kListLeadBytes) : prefetch<kLevel>(val, kValueLeadBytes);
      prefetch<1>(index, kListLeadBytes);
      const Indices<Index, kRows> columns(index);
      const double* from[kRows];
      unrolled<kRows>([&](int r) {
        if constexpr (kAheadOfEach)
          shape.template prefetch<kLevel>(past(all_x, index[r + kAhead / std::min(Shape::kLines, 3)] * row_bytes));
        from[r] = past(x[r], columns[r] * row_bytes);
      });
      unrolled<kRows * kPieces>([&](int s) {
        const int r = s / kPieces;
        sums[s] += (kCoded ? table[code[r]] : val[r]) * shape.load(from[r], s % kPieces);
      });
      kCoded ? void(code += stride) : void(val += stride);
    }
    writer.write(row, 0, sums);
    row += kRows;
  };

  for (const Run run : std::span(a.run, a.runs)) {
    const int32_t* const end = row + run.groups;
    while (end - row >= kBatchRows) {
      if constexpr (kBatchRows * kPieces <= kRegisters / 2) {
        multiply.template operator()<kBatchRows>(at, kBatchRows, run.length);
      } else {
        for (int64_t first = at, last = at + kBatchRows; first < last; ++first)
          multiply.template operator()<1>(first, kBatchRows, run.length);
      }
    }
    while (row < end) multiply.template operator()<1>(at, 1, run.length);
  }
}

/// For rows that share their columns.
template <int kRows, int kSpan, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_alike(const Shape shape, const Section& a, const Options& options,
                                                    const Product& p, const Panel& panel) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces;
  constexpr int kTogether = kSpan > 1 ? kSpan : 2;  // columns
  constexpr int kSets = sets_of(kSums, kTogether == 4 ? 2 : kTogether);
  using Sums = typename Shape::Piece[kSums];
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int32_t* first_index = a.col;
  const double* first_value = a.val;

  const auto add_up = [&](const Prefetcher& prefetcher, int64_t first, int64_t, int64_t length, Sums& sums) {
    const double* x = opaque(all_x + first);
    const int32_t* index = first_index;
    const double* val = first_value;
    prefetcher.before_pass(shape, first, val, length * kRows);
    if (kSpan > 1) unrolled<2>([&](int line) { prefetch<1>(index, kListLeadBytes + 64 * line); });
    typename Shape::Piece sets[kSets * kSums] = {};
    const auto add = [&](int k, const double* from) {
      unrolled<kPieces>([&](int piece) {
        const auto some = once(shape.load(from, piece));
        unrolled<kRows>([&](int r) { sets[k % kSets * kSums + r * kPieces + piece] += val[k * kRows + r] * some; });
      });
    };
    for (const double* const end = val + length / kTogether * kTogether * kRows; val < end; val += kTogether * kRows) {
      prefetcher.during_pass<(kTogether * kRows + kLanes - 1) / kLanes>(shape, val);
      if (kSpan == 1) prefetch<1>(index, kListLeadBytes);
      const double* from = nullptr;
      unrolled<kTogether>([&](int k) {
        from = opaque(k % kSpan == 0 ? x + *index++ * ldx : from + ldx);
        add(k, from);
      });
    }
    if (kSpan == 1 && length % 2 != 0) add(0, x + *index * ldx);
    add_sets(sets, sums);
  };
  const auto end_group = [&](uint64_t length) {
    first_index += length / kSpan;
    first_value += length * kRows;
  };
  for_each_group<kRows, Sums>(shape, a, options, p, panel, add_up, end_group, [](int64_t) {});
}

/// On three neighbouring diagonals, most rows of X serve three rows of a shifted group.
template <class Shape, class Values>
void add_three(Shape shape, const double* x, int64_t ldx, const Values& value_at, typename Shape::Piece* sums) {
  constexpr int kRows = kMostGroupRows;
  constexpr int kPieces = Shape::kPieces;
  unrolled<kRows + 2>([&](int j) {
    typename Shape::Piece pieces[kPieces];
    unrolled<kPieces>([&](int piece) { pieces[piece] = once(shape.load(x, piece)); });
    x = opaque(x + ldx);
    unrolled<3 * kPieces>([&](int k) {
      const int d = k / kPieces;
      if (j >= d && j - d < kRows) sums[(j - d) * kPieces + k % kPieces] += value_at(d, j - d) * pieces[k % kPieces];
    });
  });
}

/// With kStacked above 1, the rows of X and Y have no gaps between them, and a register holds that many.
template <bool kCoded, int kStacked, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_shifted(const Shape shape, const Section& a, const Options& options,
                                                      const Product& p, const Panel& panel) {
  constexpr int kRows = kMostGroupRows;
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces / kStacked;
  using Sums = decltype(load_piece<kStacked * Shape::kWords / kPieces>(nullptr))[kSums];
  const double* const all_x = p.x;
  const int64_t ldx = kStacked > 1 ? Shape::kWords : panel.ldx;
  const int32_t* offset = a.col;
  const double* val = a.val;
  const uint8_t* code = a.code;

  const auto add_up = [&](const Prefetcher& prefetcher, int64_t first, int64_t row, int64_t length, Sums& sums) {
    const double* x = opaque(all_x + first + row * ldx);
    if (!kCoded) prefetcher.before_pass(shape, first, val, length * kRows);
    for (int64_t k = 0; k < length; ++k) {
      const double* own = kCoded ? val : opaque(val + k * kRows);
      const auto value_at = [&](int later, int r) { return own[kCoded ? code[k + later] : later * kRows + r]; };
      const double* from = opaque(x + offset[k] * ldx);
      if constexpr (kStacked == 1 && kSums + kPieces + 3 < kRegisters) {
        if (k + 2 < length && offset[k + 2] == offset[k] + 2) {
          if (!kCoded) prefetcher.during_pass<2>(shape, own);
          add_three(shape, from, ldx, value_at, sums);
          k += 2;
          continue;
        }
      }
      if (!kCoded) prefetcher.during_pass<1>(shape, own);
      unrolled<kSums>([&](int s) {
        if constexpr (kStacked == 1) {
          if (s > 0 && s % kPieces == 0) from = opaque(from + ldx);
          sums[s] += value_at(0, s / kPieces) * shape.load(from, s % kPieces);
        } else if constexpr (kCoded) {
          sums[s] += value_at(0, 0) * load(from + s * kWidth);
        } else {
          sums[s] += repeat_each<Shape::kWords>(own + s * kStacked) * load(from + s * kWidth);
        }
      });
    }
  };
  const auto end_group = [&](int64_t length) { val += kCoded ? 0 : length * kRows; };
  for_each_group<kRows, Sums>(shape, a, options, p, panel, add_up, end_group, [&](int64_t length) {
    offset += length;
    if constexpr (kCoded) code += length;
  });
}

template <int kRows, bool kCoded, class Shape>
void by_encoding(Shape shape, const Section& a, const Options& options, const Product& p, const Panel& panel) {
  if constexpr (kRows == kMostGroupRows) {
    constexpr int kStacked = kWidth / Shape::kWords;
    if constexpr (Shape::kPieces == 1 && kStacked > 1 && kStacked <= kRows)
      if (a.shifted && panel.ldx == Shape::kWords && panel.ldy == Shape::kWords)
        return multiply_shifted<kCoded, kStacked>(shape, a, options, p, panel);
    if (a.shifted) return multiply_shifted<kCoded, 1>(shape, a, options, p, panel);
  }
  if constexpr (kRows == 1) {
    with_level(options.fetching.into_l1, [&]<int kLevel>() {
      if (a.offset != nullptr) return multiply_rows<kLevel, kCoded, false>(shape, a, a.offset, options, p, panel);
      if (options.prefetch_all) return multiply_rows<kLevel, kCoded, true>(shape, a, a.col, options, p, panel);
      multiply_rows<kLevel, kCoded, false>(shape, a, a.col, options, p, panel);
    });
  } else {
    (a.span > 1 ? multiply_alike<kRows, kRows, Shape> : multiply_alike<kRows, 1, Shape>)(shape, a, options, p, panel);
  }
}

template <int kRows = 1>
void by_rows(const Section& a, const Options& options, const Product& p, const Panel& panel) {
  if constexpr (kRows < kMostGroupRows)
    if (a.group_rows > kRows) return by_rows<kRows + 1>(a, options, p, panel);
  // More vectors than the registers hold take several passes, during which the section stays in cache.
  for_each_pass<kRows>(p, panel, [&](auto shape, const Product& pass) {
    a.code != nullptr ? by_encoding<kRows, true>(shape, a, options, pass, panel)
                      : by_encoding<kRows, false>(shape, a, options, pass, panel);
  });
}

}  // namespace

template <>
void multiply_sections<kIsa>(const Section* sections, int64_t count, const Options& options, Product p, Panel panel) {
  for (const Section& section : std::span(sections, count)) {
    unrolled<2>([&](int line) {
      prefetch<1>(&section, kListLeadBytes / 2 + 64 * line);
      prefetch<1>(section.run, kListLeadBytes / 2 + 64 * line);
    });
    by_rows(section, options, p, panel);
  }
  if (options.from_memory) end_streaming();
}

}  // namespace spmvlab::panels
