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
      : wanted_(a.wanted), wanted_count_(a.wanted_count), groups_(a.groups), bundles_(options.bundles) {
    if (options.from_memory) indices_ = a.indices;
    // Groups with values of their own have so many that they prefetch them as they go.
    if (options.from_memory && (a.code != nullptr || a.group_rows == 1)) values_ = a.values;
  }

  template <class Shape>
  void before_group(int64_t group, Shape shape, const double* x, int64_t ldx) {
    // Prefetches that come in a burst hold up the core, so wide rows of X get a turn at every group.
    constexpr int kGroups = Shape::kLines > 1 ? 1 : kTurnGroups;
    if (group % kTurnGroups == 0) {
      advance(indices_);
      advance(values_);
      if (wanted_count_ > 0) prefetch(wanted_, kLookaheadBytes);
    }
    if (group % kGroups != 0) return;
    for (owed_ += std::min<int64_t>(kGroups, groups_ - group) * wanted_count_; owed_ >= groups_; owed_ -= groups_) {
      const double* row = x + *wanted_++ * ldx;
      bundles_ ? prefetch_bundle(shape, row, ldx) : shape.prefetch(row);
    }
  }

 private:
  static void advance(Lookahead& ahead) {
    for (int64_t byte = 0; byte < ahead.step; byte += 64) prefetch(ahead.from, kLookaheadBytes + byte);
    ahead.from = static_cast<const char*>(ahead.from) + ahead.step;
  }

  template <class Shape>
  static void prefetch_bundle(Shape shape, const double* x, int64_t ldx) {
    if (Shape::kWords > 4 || ldx > 4) return unrolled<kBundleRows>([&](int r) { shape.prefetch(x + r * ldx); });
    // Rows share their lines.
    prefetch(x, 0);
    prefetch(x + 2 * ldx, 0);
    if (reinterpret_cast<uintptr_t>(x) % 64 != 0) prefetch(x + kBundleRows * ldx - 1, 0);
  }

  Lookahead indices_;
  Lookahead values_;
  const int32_t* wanted_;
  int64_t wanted_count_;
  int64_t groups_;
  int64_t owed_ = 0;  ///< wanted rows, times `groups_`
  bool bundles_;
};

enum class Fetch { plain, ahead, shifted };

template <int kRows, class Index, bool kCoded, Fetch kFetch, class Shape>
[[gnu::flatten]] void multiply_groups(const Shape shape, const Section a, const Index* index, Options options,
                                      const Product p, const Panel panel) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSets = kPieces * kRows <= 2 ? 2 : 1;  // of sums, to hide the latency of an addition
  constexpr int kSums = kRows * kPieces;
  // Lines that are streamed in part go to memory several times.
  const bool whole_lines = (a.in_order && panel.ldy == shape.vectors) ||
                           (reinterpret_cast<uintptr_t>(p.y) / 8 | panel.ldy | shape.vectors) % 8 == 0;
  const bool streaming = options.from_memory && whole_lines && can_stream(p, p.y) && shape.vectors == Shape::kWords;
  const bool adding = p.beta != 0;
  const bool fetching_y = options.from_memory && !streaming;
  const int32_t* row = a.row;
  const int32_t* const all_rows = row + a.groups;
  Prefetcher prefetcher(a, options);
  const double* val = a.val;
  const uint8_t* code = a.code;

  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      prefetcher.before_group(row - a.row, shape, p.x, panel.ldx);
      const double* x = opaque(p.x + (sizeof(Index) == 2 ? *row * panel.ldx : 0));
      double* y = p.y + *row * panel.ldy;
      // Stores that go out of order would each wait for their line.
      if (fetching_y) {
        const int64_t later = row + kRowsAhead < all_rows ? row[kRowsAhead] : *row + kWindowRows;
        unrolled<kRows>([&](int r) { shape.prefetch(p.y + (later + r) * panel.ldy); });
      }
      typename Shape::Piece sums[kSets][kSums] = {};
      const auto value_at = [&](int64_t k, int r) { return val[kCoded ? code[k] : k * kRows + r]; };
      const auto add = [&](int64_t k, typename Shape::Piece* to) {
        if constexpr (kFetch == Fetch::ahead) shape.prefetch(x + index[k + kAhead / Shape::kLines] * panel.ldx);
        const double* from = x + index[k] * panel.ldx;
        unrolled<kSums>([&](int s) {
          const int r = s / kPieces;
          const double* own = kFetch == Fetch::shifted ? from + r * panel.ldx : from;
          to[s] += value_at(k, r) * shape.load(own, s % kPieces);
        });
      };
      // On three neighbouring diagonals, most rows of X serve three rows of the group.
      const auto add_three = [&](int64_t k) {
        const double* from = x + index[k] * panel.ldx;
        double values[3][kRows];
        unrolled<3 * kRows>([&](int v) { values[v / kRows][v % kRows] = value_at(k + v / kRows, v % kRows); });
        unrolled<(kRows + 2) * kPieces>([&](int s) {
          const int j = s / kPieces;
          const auto piece = shape.load(from + j * panel.ldx, s % kPieces);
          unrolled<3>([&](int d) {
            if (j >= d && j - d < kRows) sums[0][(j - d) * kPieces + s % kPieces] += values[d][j - d] * piece;
          });
        });
      };
      int64_t k = 0;
      for (; k + kSets <= run.length; k += kSets) {
        if (!kCoded && kRows > 1) prefetch(val + k * kRows, kLookaheadBytes);
        if constexpr (kFetch == Fetch::shifted && kSums + 3 * kRows < kRegisters) {
          if (k + 2 < run.length && index[k + 2] == index[k] + 2) {
            if (!kCoded) prefetch(val + (k + 2) * kRows, kLookaheadBytes);
            add_three(k);
            k += 2;
            continue;
          }
        }
        unrolled<kSets>([&](int set) { add(k + set, sums[set]); });
      }
      if (kSets > 1 && k < run.length) add(k, sums[0]);
      index += run.length;
      if constexpr (kCoded) code += run.length;
      if constexpr (!kCoded) val += int64_t{run.length} * kRows;

      const auto target = [&](int s) { return y + s / kPieces * panel.ldy + shape.place(s % kPieces); };
      unrolled<kSums>(
          [&](int s) { sums[0][s] = p.alpha * (kSets > 1 ? sums[0][s] + sums[kSets - 1][s] : sums[0][s]); });
      if (adding)
        unrolled<kSums>([&](int s) { sums[0][s] += p.beta * shape.load(y + s / kPieces * panel.ldy, s % kPieces); });
      if constexpr (Shape::kWords > 1) {
        if (streaming) {
          unrolled<kSums>([&](int s) { stream_piece(target(s), sums[0][s]); });
          continue;
        }
      }
      unrolled<kSums>([&](int s) { store_piece(target(s), sums[0][s]); });
    }
  }
}

template <int kRows, class Shape>
void by_encoding(Shape shape, const Section& a, Options options, const Product& p, const Panel& panel) {
  const auto run = [&]<bool kCoded>() {
    if constexpr (kRows == 1) {
      if (a.offset != nullptr)
        return multiply_groups<1, int16_t, kCoded, Fetch::plain>(shape, a, a.offset, options, p, panel);
      if (options.prefetch_all)
        return multiply_groups<1, int32_t, kCoded, Fetch::ahead>(shape, a, a.col, options, p, panel);
    }
    if constexpr (kRows == kMostGroupRows)
      if (a.shifted) return multiply_groups<kRows, int32_t, kCoded, Fetch::shifted>(shape, a, a.col, options, p, panel);
    // Rows that share their columns spend few bytes on indices and few loads on X, so they have one encoding.
    return multiply_groups<kRows, int32_t, (kCoded && kRows == 1), Fetch::plain>(shape, a, a.col, options, p, panel);
  };
  return a.code != nullptr ? run.template operator()<true>() : run.template operator()<false>();
}

template <int kRows = 1>
void by_rows(const Section& a, Options options, const Product& p, const Panel& panel) {
  if constexpr (kRows < kMostGroupRows)
    if (a.group_rows > kRows) return by_rows<kRows + 1>(a, options, p, panel);
  // More vectors than the registers hold take several passes, during which the section stays in cache.
  for_each_pass<kRows>(p, panel.vectors,
                       [&](auto shape, const Product& pass) { by_encoding<kRows>(shape, a, options, pass, panel); });
}

}  // namespace

template <>
void multiply_sections<kIsa>(const Section* sections, int64_t count, Options options, Product p, Panel panel) {
  for (const Section& section : std::span(sections, count)) by_rows(section, options, p, panel);
  if (options.from_memory) end_streaming();
}

}  // namespace spmvlab::panels
