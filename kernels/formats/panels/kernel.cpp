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
  Prefetcher(const Section& a, const Options& options)
      : wanted_(a.wanted),
        wanted_count_(a.wanted_count),
        groups_(a.groups),
        bundles_(options.bundles),
        fetching_(options.fetching) {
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
      advance(indices_, [&](const void* place) { ahead_of(place); });
      advance(values_, [&](const void* place) { ahead_of_values(place); });
      if (wanted_count_ > 0) ahead_of(wanted_);
    }
    if (group % kGroups != 0) return;
    for (owed_ += std::min<int64_t>(kGroups, groups_ - group) * wanted_count_; owed_ >= groups_; owed_ -= groups_) {
      const double* row = x + *wanted_++ * ldx;
      with_level(fetching_.into_l1, [&]<int kLevel>() {
        bundles_ ? prefetch_bundle<kLevel>(shape, row, ldx) : shape.template prefetch<kLevel>(row);
      });
    }
  }

  void ahead_of_values(const void* place) const { prefetch_stream(fetching_, place); }

  /// For a row of X.
  template <class Shape>
  void fetch(Shape shape, const double* row) const {
    with_level(fetching_.into_l1, [&]<int kLevel>() { shape.template prefetch<kLevel>(row); });
  }

 private:
  void ahead_of(const void* place) const {
    with_level(fetching_.into_l1, [&]<int kLevel>() { prefetch<kLevel>(place, kLookaheadBytes); });
  }

  template <class Use>
  static void advance(Lookahead& ahead, const Use& use) {
    for (int64_t byte = 0; byte < ahead.step; byte += 64) use(static_cast<const char*>(ahead.from) + byte);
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
  Fetching fetching_;
};

/// Puts the sums of a section's groups into Y.
template <int kRows, class Shape>
class Writer {
 public:
  Writer(Shape shape, const Section& a, const Options& options, const Product& p, int64_t ldy)
      : shape_(shape),
        alpha_(p.alpha),
        beta_(p.beta),
        y_(p.y),
        ldy_(ldy),
        end_(a.row + a.groups),
        window_rows_(options.window_rows) {
    // Lines that are streamed in part go to memory several times.
    const bool whole_lines =
        (a.in_order && ldy == shape.vectors) || (reinterpret_cast<uintptr_t>(p.y) / 8 | ldy | shape.vectors) % 8 == 0;
    streaming_ = options.from_memory && whole_lines && can_stream(p, p.y) && shape.vectors == Shape::kWords;
    fetching_ = options.from_memory && !streaming_;
  }

  /// Stores that go out of order would each wait for their line.
  void before_group(const int32_t* row) const {
    if (!fetching_) return;
    const int64_t later = row + kRowsAhead < end_ ? row[kRowsAhead] : *row + window_rows_;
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
    if (beta_ != 0) unrolled<kSums>([&](int s) { sums[s] += beta_ * load_piece<kLanesOf<Piece>>(target(s)); });
    unrolled<kSums>([&](int s) { store_piece(target(s), sums[s]); });
  }

 private:
  Shape shape_;
  double alpha_;
  double beta_;
  double* y_;
  int64_t ldy_;
  const int32_t* end_;
  int32_t window_rows_;
  bool streaming_;
  bool fetching_;
};

// The kernels take their arguments by reference. A struct passed by value is copied in wide pieces just after it was
// written in narrow ones, and that waits for every earlier store to reach the cache.

/// Calls `add_up(prefetcher, row, length, sums)` for each group, and puts its sums into Y; and `end_run(length)` after
/// each run.
template <int kRows, class Sums, class Shape, class AddUp, class EndRun>
void for_each_group(Shape shape, const Section& a, const Options& options, const Product& p, const Panel& panel,
                    const AddUp& add_up, const EndRun& end_run) {
  const Writer<kRows, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int32_t* row = a.row;
  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_group(shape, all_x, ldx);
      writer.before_group(row);
      Sums sums = {};
      add_up(prefetcher, *row, run.length, sums);
      writer.write(*row, sums);
    }
    end_run(run.length);
  }
}

template <int kRows, class Index, bool kCoded, bool kAheadOfEach, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_groups(const Shape shape, const Section& a, const Index* index,
                                                     const Options& options, const Product& p, const Panel& panel) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces;
  constexpr int kSets = kSums <= 2 ? 2 : 1;  // of sums, to hide the latency of an addition
  using Sums = typename Shape::Piece[kSums];
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const double* val = a.val;
  const uint8_t* code = a.code;

  const auto add_up = [&](const Prefetcher& prefetcher, int64_t row, int64_t length, Sums& sums) {
    const double* x = opaque(all_x + (sizeof(Index) == 2 ? row * ldx : 0));
    const auto add = [&](int64_t k, Sums& to) {
      if constexpr (kAheadOfEach) prefetcher.fetch(shape, x + index[k + kAhead / std::min(Shape::kLines, 3)] * ldx);
      const double* from = x + index[k] * ldx;
      unrolled<kSums>(
          [&](int s) { to[s] += val[kCoded ? code[k] : k * kRows + s / kPieces] * shape.load(from, s % kPieces); });
    };
    Sums more = {};
    int64_t k = 0;
    for (; k + kSets <= length; k += kSets) {
      if (kRows > 1) prefetcher.ahead_of_values(val + k * kRows);
      add(k, sums);
      if (kSets > 1) add(k + 1, more);
    }
    if (kSets > 1 && k < length) add(k, sums);
    if (kSets > 1) unrolled<kSums>([&](int s) { sums[s] += more[s]; });
    index += length;
    if constexpr (kCoded) code += length;
    if constexpr (!kCoded) val += length * kRows;
  };
  for_each_group<kRows, Sums>(shape, a, options, p, panel, add_up, [](int64_t) {});
}

/// On three neighbouring diagonals, most rows of X serve three rows of a shifted group.
template <class Shape, class Values>
void add_three(Shape shape, const double* x, int64_t ldx, const Values& value_at, typename Shape::Piece* sums) {
  constexpr int kRows = kMostGroupRows;
  constexpr int kPieces = Shape::kPieces;
  double values[3][kRows];
  unrolled<3 * kRows>([&](int v) { values[v / kRows][v % kRows] = value_at(v / kRows, v % kRows); });
  unrolled<(kRows + 2) * kPieces>([&](int s) {
    const int j = s / kPieces;
    const auto piece = shape.load(x + j * ldx, s % kPieces);
    unrolled<3>([&](int d) {
      if (j >= d && j - d < kRows) sums[(j - d) * kPieces + s % kPieces] += values[d][j - d] * piece;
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

  const auto add_up = [&](const Prefetcher& prefetcher, int64_t row, int64_t length, Sums& sums) {
    const double* x = opaque(all_x + row * ldx);
    for (int64_t k = 0; k < length; ++k) {
      const auto value_at = [&](int later, int r) { return val[kCoded ? code[k + later] : (k + later) * kRows + r]; };
      const double* from = x + offset[k] * ldx;
      if (!kCoded) prefetcher.ahead_of_values(val + k * kRows);
      if constexpr (kStacked == 1 && kSums + 3 * kRows < kRegisters) {
        if (k + 2 < length && offset[k + 2] == offset[k] + 2) {
          if (!kCoded) prefetcher.ahead_of_values(val + (k + 2) * kRows);
          add_three(shape, from, ldx, value_at, sums);
          k += 2;
          continue;
        }
      }
      unrolled<kSums>([&](int s) {
        if constexpr (kStacked == 1) {
          sums[s] += value_at(0, s / kPieces) * shape.load(from + s / kPieces * ldx, s % kPieces);
        } else if constexpr (kCoded) {
          sums[s] += value_at(0, 0) * load(from + s * kWidth);
        } else {
          sums[s] += repeat_each<Shape::kWords>(val + k * kRows + s * kStacked) * load(from + s * kWidth);
        }
      });
    }
    if constexpr (!kCoded) val += length * kRows;
  };
  for_each_group<kRows, Sums>(shape, a, options, p, panel, add_up, [&](int64_t length) {
    offset += length;
    if constexpr (kCoded) code += length;
  });
}

template <int kRows, bool kCoded, class Shape>
void by_encoding(Shape shape, const Section& a, const Options& options, const Product& p, const Panel& panel) {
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
  for (const Section& section : std::span(sections, count)) by_rows(section, options, p, panel);
  if (options.from_memory) end_streaming();
}

}  // namespace spmvlab::panels
