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
    constexpr int kGroups = Shape::kWide ? 1 : kTurnGroups;
    if (group % kTurnGroups == 0) {
      advance(indices_, [&](const void* place) { ahead_of(place); });
      advance(values_, [&](const void* place) { prefetch_stream(fetching_, place); });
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

  /// For kLines of the values that a group is multiplying, if it makes one pass over them.
  template <int kLines, class Shape>
  void during_pass(Shape, const double* val) const {
    if constexpr (!Shape::kRepeats) prefetch_stream<kLines>(fetching_, val);
  }

  /// If it makes several, each asks for its share of the `count` values beforehand.
  template <class Shape>
  void before_pass(Shape shape, int64_t first_vector, const double* val, int64_t count) const {
    for (int64_t k = first_vector / Shape::kWords * kLanes; Shape::kRepeats && k < count; k += shape.passes * kLanes)
      prefetch_stream(fetching_, val + k);
  }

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
      : shape_(shape), product_(&p), y_(p.y), ldy_(ldy), end_(a.row + a.groups), window_rows_(options.window_rows) {
    // Lines that are streamed in part go to memory several times.
    const bool whole_lines = (a.in_order && ldy == shape.all_vectors()) ||
                             (reinterpret_cast<uintptr_t>(p.y) / 8 | ldy | shape.all_vectors()) % 8 == 0;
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
  void write(int64_t row, int64_t first_vector, Piece (&sums)[kSums]) const {
    const auto target = [&](int s) {
      if constexpr (kSums < kRows) return y_ + row * Shape::kWords + s * kLanesOf<Piece>;
      return y_ + (row + s / Shape::kPieces) * ldy_ + first_vector + shape_.place(s % Shape::kPieces);
    };
    // Or alpha and beta would be kept in registers, which the sums need.
    const Product* p = product_;
    asm volatile("" : "+r"(p));
    const double alpha = p->alpha;
    unrolled<kSums>([&](int s) { sums[s] *= alpha; });
    if constexpr (Shape::kWords > 1)
      if (streaming_) return unrolled<kSums>([&](int s) { stream_piece(target(s), sums[s]); });
    if (p->beta != 0) unrolled<kSums>([&](int s) { sums[s] += p->beta * load_piece<kLanesOf<Piece>>(target(s)); });
    unrolled<kSums>([&](int s) { store(target(s), sums[s]); });
  }

 private:
  Shape shape_;
  const Product* product_;
  double* y_;
  int64_t ldy_;
  const int32_t* end_;
  int32_t window_rows_;
  bool streaming_;
  bool fetching_;
};

// The kernels take their arguments by reference. A struct passed by value is copied in wide pieces just after it was
// written in narrow ones, and that waits for every earlier store to reach the cache.

/// Calls `add_up(prefetcher, first vector, row, length, sums)` for each pass over each group, and puts its sums into Y.
/// It calls `end_group(length)` and `end_run(length)` after those.
template <int kRows, class Sums, class Shape, class AddUp, class EndGroup, class EndRun>
void for_each_group(Shape shape, const Section& a, const Options& options, const Product& p, const Panel& panel,
                    const AddUp& add_up, const EndGroup& end_group, const EndRun& end_run) {
  const Writer<kRows, Shape> writer(shape, a, options, p, panel.ldy);
  Prefetcher prefetcher(a, options);
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const int32_t* row = a.row;
  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_group(shape, all_x, ldx);
      writer.before_group(row);
      shape.repeat([&](int64_t first) {
        Sums sums = {};
        add_up(prefetcher, first, *row, run.length, sums);
        writer.write(*row, first, sums);
      });
      end_group(run.length);
    }
    end_run(run.length);
  }
}

template <int kRows, class Index, bool kCoded, bool kAheadOfEach, class Shape>
[[gnu::flatten, gnu::noinline]] void multiply_groups(const Shape shape, const Section& a, const Index* index,
                                                     const Options& options, const Product& p, const Panel& panel) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSums = kRows * kPieces;
  constexpr int kSets = kSums <= 2 ? 2 : 1;         // of sums, to hide the latency of an addition
  constexpr int kTogether = kRows > 1 ? 2 : kSets;  // entries
  using Sums = typename Shape::Piece[kSums];
  const double* const all_x = p.x;
  const int64_t ldx = panel.ldx;
  const double* val = a.val;
  const uint8_t* code = a.code;

  const auto add_up = [&](const Prefetcher& prefetcher, int64_t first, int64_t row, int64_t length, Sums& sums) {
    const double* x = opaque(all_x + first + (sizeof(Index) == 2 ? row * ldx : 0));
    prefetcher.before_pass(shape, first, val, length * kRows);
    const auto add = [&](int64_t k, Sums& to) {
      if constexpr (kAheadOfEach) prefetcher.fetch(shape, x + index[k + kAhead / std::min(Shape::kLines, 3)] * ldx);
      const double* from = x + index[k] * ldx;
      unrolled<kSums>(
          [&](int s) { to[s] += val[kCoded ? code[k] : k * kRows + s / kPieces] * shape.load(from, s % kPieces); });
    };
    Sums more = {};
    int64_t k = 0;
    for (; k + kTogether <= length; k += kTogether) {
      if (kRows > 1) prefetcher.during_pass<1>(shape, val + k * kRows);
      add(k, sums);
      if (kTogether > 1) add(k + 1, kSets > 1 ? more : sums);
    }
    if (kTogether > 1 && k < length) add(k, sums);
    if (kSets > 1) unrolled<kSums>([&](int s) { sums[s] += more[s]; });
  };
  const auto end_group = [&](int64_t length) {
    index += length;
    if constexpr (kCoded) code += length;
    if constexpr (!kCoded) val += length * kRows;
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
