#include <algorithm>
#include <span>

#include "kernels/formats/panels/layout.hpp"
#include "kernels/simd/panel.hpp"

namespace spmvlab::panels {
namespace {

constexpr int kRowsAhead = 16;

/// Asks for what a section and the next window will read.
class Prefetcher {
 public:
  Prefetcher(const Section& a, Options options)
      : wanted_(a.wanted),
        wanted_count_(a.wanted_count),
        groups_(a.groups),
        bundles_(options.bundles),
        into_l1_(options.into_l1) {
    if (options.from_memory) indices_ = a.indices;
    // Groups with values of their own have so many that they prefetch them as they go.
    if (options.from_memory && (a.code != nullptr || a.group_rows == 1)) values_ = a.values;
  }

  template <class Shape>
  void before_group(Shape shape, const double* x, int64_t ldx) {
    const int64_t group = next_group_++;
    // Prefetches that come in a burst hold up the core, so wide rows of X get a turn at every group.
    constexpr int kGroups = Shape::kLines > 1 ? 1 : kTurnGroups;
    if (group % kTurnGroups == 0) {
      advance(indices_);
      advance(values_);
      if (wanted_count_ > 0) ahead_of(wanted_);
    }
    if (group % kGroups != 0) return;
    for (owed_ += std::min<int64_t>(kGroups, groups_ - group) * wanted_count_; owed_ >= groups_; owed_ -= groups_) {
      const double* row = x + *wanted_++ * ldx;
      with_level(into_l1_, [&]<int kLevel>() {
        bundles_ ? prefetch_bundle<kLevel>(shape, row, ldx) : shape.template prefetch<kLevel>(row);
      });
    }
  }

  /// For a place in one of the matrix's streams.
  void ahead_of(const void* place) const {
    with_level(into_l1_, [&]<int kLevel>() { prefetch<kLevel>(place, kLookaheadBytes); });
  }

 private:
  void advance(Lookahead& ahead) const {
    for (int64_t byte = 0; byte < ahead.step; byte += 64) ahead_of(static_cast<const char*>(ahead.from) + byte);
    ahead.from = static_cast<const char*>(ahead.from) + ahead.step;
  }

  template <int kLevel, class Shape>
  static void prefetch_bundle(Shape shape, const double* x, int64_t ldx) {
    if (Shape::kWords > 4 || ldx > 4)
      return unrolled<kBundleRows>([&](int r) { shape.template prefetch<kLevel>(x + r * ldx); });
    // Rows share their lines.
    prefetch<kLevel>(x, 0);
    prefetch<kLevel>(x + 2 * ldx, 0);
    if (reinterpret_cast<uintptr_t>(x) % 64 != 0) prefetch<kLevel>(x + kBundleRows * ldx - 1, 0);
  }

  Lookahead indices_;
  Lookahead values_;
  const int32_t* wanted_;
  int64_t wanted_count_;
  int64_t groups_;
  int64_t next_group_ = 0;
  int64_t owed_ = 0;  ///< wanted rows, times `groups_`
  bool bundles_;
  bool into_l1_;
};

/// Puts the sums of a section's groups into Y.
template <int kRows, class Shape>
class Writer {
 public:
  Writer(Shape shape, const Section& a, Options options, const Product& p, int64_t ldy)
      : shape_(shape),
        alpha_(p.alpha),
        beta_(p.beta),
        y_(p.y),
        ldy_(ldy),
        end_(a.row + a.groups),
        adding_(p.beta != 0) {
    // Lines that are streamed in part go to memory several times.
    const bool whole_lines =
        (a.in_order && ldy == shape.vectors) || (reinterpret_cast<uintptr_t>(p.y) / 8 | ldy | shape.vectors) % 8 == 0;
    streaming_ = options.from_memory && whole_lines && can_stream(p, p.y) && shape.vectors == Shape::kWords;
    fetching_ = options.from_memory && !streaming_;
  }

  /// Stores that go out of order would each wait for their line.
  void before_group(const int32_t* row) const {
    if (!fetching_) return;
    const int64_t later = row + kRowsAhead < end_ ? row[kRowsAhead] : *row + kWindowRows;
    unrolled<kRows>([&](int r) { shape_.prefetch(y_ + (later + r) * ldy_); });
  }

  /// Each of `sums` is a piece of a row, or else several whole rows.
  template <class Piece, int kSums>
  void write(int64_t row, Piece (&sums)[kSums]) const {
    const auto target = [&](int s) {
      if constexpr (kSums < kRows) return y_ + row * Shape::kWords + s * kLanesOf<Piece>;
      return y_ + (row + s / Shape::kPieces) * ldy_ + shape_.place(s % Shape::kPieces);
    };
    unrolled<kSums>([&](int s) { sums[s] *= alpha_; });
    if constexpr (Shape::kWords > 1)
      if (streaming_) return unrolled<kSums>([&](int s) { stream_piece(target(s), sums[s]); });
    if (adding_) unrolled<kSums>([&](int s) { sums[s] += beta_ * load_piece<kLanesOf<Piece>>(target(s)); });
    unrolled<kSums>([&](int s) { store_piece(target(s), sums[s]); });
  }

 private:
  Shape shape_;
  double alpha_;
  double beta_;
  double* y_;
  int64_t ldy_;
  const int32_t* end_;
  bool adding_;
  bool streaming_;
  bool fetching_;
};

// The kernels take their arguments by reference. A struct passed by value is copied in wide pieces just after it was
// written in narrow ones, and that waits for every earlier store to reach the cache.

template <int kRows, class Index, bool kCoded, bool kAheadOfEach, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_groups(const Shape shape, const Section& a, const Index* index,
                                                     Options options, const Product& p, const Panel& panel) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces;
  constexpr int kSets = kSums <= 2 ? 2 : 1;  // of sums, to hide the latency of an addition
  const Writer<kRows, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int32_t* row = a.row;
  const double* val = a.val;
  const uint8_t* code = a.code;

  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_group(shape, all_x, ldx);
      writer.before_group(row);
      const double* x = opaque(all_x + (sizeof(Index) == 2 ? *row * ldx : 0));
      typename Shape::Piece sums[kSets][kSums] = {};
      const auto add = [&](int64_t k, typename Shape::Piece* to) {
        if constexpr (kAheadOfEach) {
          const double* later = x + index[k + kAhead / std::min(Shape::kLines, 3)] * ldx;
          with_level(options.into_l1, [&]<int kLevel>() { shape.template prefetch<kLevel>(later); });
        }
        const double* from = x + index[k] * ldx;
        unrolled<kSums>(
            [&](int s) { to[s] += val[kCoded ? code[k] : k * kRows + s / kPieces] * shape.load(from, s % kPieces); });
      };
      int64_t k = 0;
      for (; k + kSets <= run.length; k += kSets) {
        if (kRows > 1) prefetcher.ahead_of(val + k * kRows);
        unrolled<kSets>([&](int set) { add(k + set, sums[set]); });
      }
      if (kSets > 1 && k < run.length) add(k, sums[0]);
      if (kSets > 1) unrolled<kSums>([&](int s) { sums[0][s] += sums[kSets - 1][s]; });
      index += run.length;
      if constexpr (kCoded) code += run.length;
      if constexpr (!kCoded) val += int64_t{run.length} * kRows;
      writer.write(*row, sums[0]);
    }
  }
}

/// With kStacked above 1, the rows of X and Y have no gaps between them, and a register holds that many.
template <bool kCoded, int kStacked, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_shifted(const Shape shape, const Section& a, Options options,
                                                      const Product& p, const Panel& panel) {
  constexpr int kRows = kMostGroupRows;
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces / kStacked;
  using Piece = decltype(load_piece<kStacked * Shape::kWords / kPieces>(nullptr));
  const Writer<kRows, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = kStacked > 1 ? Shape::kWords : panel.ldx;
  const int32_t* row = a.row;
  const int32_t* offset = a.col;
  const double* val = a.val;
  const uint8_t* code = a.code;

  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_group(shape, all_x, ldx);
      writer.before_group(row);
      const double* x = opaque(all_x + *row * ldx);
      Piece sums[kSums] = {};
      const auto value_at = [&](int64_t k, int r) { return val[kCoded ? code[k] : k * kRows + r]; };
      const auto add = [&](int64_t k) {
        const double* from = x + offset[k] * ldx;
        unrolled<kSums>([&](int s) {
          if constexpr (kStacked == 1) {
            sums[s] += value_at(k, s / kPieces) * shape.load(from + s / kPieces * ldx, s % kPieces);
          } else if constexpr (kCoded) {
            sums[s] += value_at(k, 0) * load(from + s * kWidth);
          } else {
            sums[s] += repeat_each<Shape::kWords>(val + k * kRows + s * kStacked) * load(from + s * kWidth);
          }
        });
      };
      // On three neighbouring diagonals, most rows of X serve three rows of the group.
      const auto add_three = [&](int64_t k) {
        const double* from = x + offset[k] * ldx;
        double values[3][kRows];
        unrolled<3 * kRows>([&](int v) { values[v / kRows][v % kRows] = value_at(k + v / kRows, v % kRows); });
        unrolled<(kRows + 2) * kPieces>([&](int s) {
          const int j = s / kPieces;
          const auto piece = shape.load(from + j * ldx, s % kPieces);
          unrolled<3>([&](int d) {
            if constexpr (kStacked == 1)
              if (j >= d && j - d < kRows) sums[(j - d) * kPieces + s % kPieces] += values[d][j - d] * piece;
          });
        });
      };
      for (int64_t k = 0; k < run.length; ++k) {
        if (!kCoded) prefetcher.ahead_of(val + k * kRows);
        if (kStacked == 1 && kSums + 3 * kRows < kRegisters && k + 2 < run.length && offset[k + 2] == offset[k] + 2) {
          if (!kCoded) prefetcher.ahead_of(val + (k + 2) * kRows);
          add_three(k);
          k += 2;
        } else {
          add(k);
        }
      }
      if constexpr (!kCoded) val += int64_t{run.length} * kRows;
      writer.write(*row, sums);
    }
    offset += run.length;
    if constexpr (kCoded) code += run.length;
  }
}

template <int kRows, bool kCoded, class Shape>
void by_encoding(Shape shape, const Section& a, Options options, const Product& p, const Panel& panel) {
  if constexpr (kRows == 1) {
    if (a.offset != nullptr) return multiply_groups<1, int16_t, kCoded, false>(shape, a, a.offset, options, p, panel);
    if (options.prefetch_all) return multiply_groups<1, int32_t, kCoded, true>(shape, a, a.col, options, p, panel);
  }
  if constexpr (kRows == kMostGroupRows) {
    constexpr int kStacked = kWidth / Shape::kWords;
    if constexpr (Shape::kPieces == 1 && kStacked > 1 && kStacked <= kRows)
      if (a.shifted && panel.ldx == Shape::kWords && panel.ldy == Shape::kWords)
        return multiply_shifted<kCoded, kStacked>(shape, a, options, p, panel);
    if (a.shifted) return multiply_shifted<kCoded, 1>(shape, a, options, p, panel);
  }
  // Rows that share their columns spend few bytes on indices and few loads on X, so they have one encoding.
  multiply_groups<kRows, int32_t, (kCoded && kRows == 1), false>(shape, a, a.col, options, p, panel);
}

template <int kRows = 1>
void by_rows(const Section& a, Options options, const Product& p, const Panel& panel) {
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
void multiply_sections<kIsa>(const Section* sections, int64_t count, Options options, Product p, Panel panel) {
  for (const Section& section : std::span(sections, count)) by_rows(section, options, p, panel);
  if (options.from_memory) end_streaming();
}

}  // namespace spmvlab::panels
