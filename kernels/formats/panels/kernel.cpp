#include <algorithm>
#include <span>

#include "kernels/formats/panels/layout.hpp"
#include "kernels/simd/pieces.hpp"

namespace spmvlab::panels {
namespace {

template <int kSize>
using Piece = decltype(load_piece<kSize>(nullptr));

/// Of whole registers, for each row of a group.
constexpr int most_pieces(int rows) { return std::min(kWidth == 8 ? 4 : 8, (kRegisters - 4) / rows); }

template <int kWords>
void prefetch_row(const double* x, int64_t words) {
  unrolled<(kWords + 7) / 8>([&](int line) { prefetch(x, 64 * line); });
  if (kWords > 2 && (reinterpret_cast<uintptr_t>(x) / 8 % 8 + words + 7) / 8 > (kWords + 7) / 8)
    prefetch(x + words - 1, 0);
}

constexpr int kRowsAhead = 16;

enum class Fetch { plain, ahead, shifted };

/// The vectors are covered by kPieces registers of kSize lanes. The last may overlap the one before it, so that no
/// width needs a mask.
template <int kSize, int kPieces, int kRows, class Index, bool kCoded, Fetch kFetch>
[[gnu::flatten]] void multiply_groups(const Section a, const Index* index, Options options, const Product p,
                                      const Panel panel) {
  constexpr int kSets = kPieces * kRows <= 2 ? 2 : 1;  // of sums, to hide the latency of an addition
  constexpr int kSums = kRows * kPieces;
  const int64_t last = panel.vectors - kSize;
  const auto place = [&](int piece) { return piece == 0 || piece + 1 < kPieces ? piece * kSize : last; };
  // Lines that are streamed in part go to memory several times.
  const bool whole_lines = (a.in_order && panel.ldy == panel.vectors) ||
                           (reinterpret_cast<uintptr_t>(p.y) / 8 | panel.ldy | panel.vectors) % 8 == 0;
  const bool streaming = options.from_memory && whole_lines && can_stream(p, p.y) && panel.vectors == kSize * kPieces;
  const bool adding = p.beta != 0;
  const bool fetching_y = options.from_memory && !streaming;
  const int32_t* row = a.row;
  const int32_t* const all_rows = row + a.groups;
  const int32_t* wanted = a.wanted;
  const int32_t* const all_wanted = wanted + a.wanted_count;
  const double* val = a.val;
  const uint8_t* code = a.code;

  for (const Run run : std::span(a.run, a.runs)) {
    for (const int32_t* const end = row + run.groups; row < end; ++row) {
      for (const int32_t* some = std::min(wanted + a.wanted_each, all_wanted); wanted < some; ++wanted)
        prefetch_row<kSize * kPieces>(p.x + *wanted * panel.ldx, panel.vectors);
      const double* x = opaque(p.x + (sizeof(Index) == 2 ? *row * panel.ldx : 0));
      double* y = p.y + *row * panel.ldy;
      // Stores that go out of order would each wait for their line.
      if (fetching_y) {
        const int64_t later = row + kRowsAhead < all_rows ? row[kRowsAhead] : *row + kWindowRows;
        unrolled<kRows>([&](int r) { prefetch_row<kSize * kPieces>(p.y + (later + r) * panel.ldy, panel.vectors); });
      }
      Piece<kSize> sums[kSets][kSums] = {};
      const auto add = [&](int64_t k, Piece<kSize>* to) {
        if constexpr (kFetch == Fetch::ahead)
          prefetch_row<kSize * kPieces>(x + index[k + kAhead] * panel.ldx, panel.vectors);
        const double* from = x + index[k] * panel.ldx;
        unrolled<kSums>([&](int s) {
          const int r = s / kPieces;
          const double* own = kFetch == Fetch::shifted ? from + r * panel.ldx : from;
          to[s] += val[kCoded ? code[k] : k * kRows + r] * load_piece<kSize>(own + place(s % kPieces));
        });
      };
      int64_t k = 0;
      for (; k + kSets <= run.length; k += kSets) {
        if (!kCoded && kRows > 1) prefetch(val + k * kRows, kLookaheadBytes / 2);
        unrolled<kSets>([&](int set) { add(k + set, sums[set]); });
      }
      if (kSets > 1 && k < run.length) add(k, sums[0]);
      if (options.from_memory) {
        prefetch(index, kLookaheadBytes / 4);
        if (!kCoded && kRows == 1)
          for (k = 0; k < run.length; k += kLanes) prefetch(val + k, kLookaheadBytes / 2);
      }
      index += run.length;
      if constexpr (kCoded) code += run.length;
      if constexpr (!kCoded) val += int64_t{run.length} * kRows;

      const auto target = [&](int s) { return y + s / kPieces * panel.ldy + place(s % kPieces); };
      unrolled<kSums>(
          [&](int s) { sums[0][s] = p.alpha * (kSets > 1 ? sums[0][s] + sums[kSets - 1][s] : sums[0][s]); });
      if (adding) unrolled<kSums>([&](int s) { sums[0][s] += p.beta * load_piece<kSize>(target(s)); });
      if constexpr (kSize > 1) {
        if (streaming) {
          unrolled<kSums>([&](int s) { stream_piece(target(s), sums[0][s]); });
          continue;
        }
      }
      unrolled<kSums>([&](int s) { store_piece(target(s), sums[0][s]); });
    }
  }
}

/// Finds the fewest and widest registers for the panel.
template <int kRows, int kSize = 1, int kPieces = 1>
void by_width(const Section& a, Options options, const Product& p, const Panel& panel) {
  if constexpr (kPieces == 1 && kSize < kWidth)
    if (panel.vectors >= 2 * kSize) return by_width<kRows, 2 * kSize>(a, options, p, panel);
  if constexpr (kSize > 1 && kPieces < (kSize < kWidth ? 2 : most_pieces(kRows)))
    if (panel.vectors > kSize * kPieces) return by_width<kRows, kSize, kPieces + 1>(a, options, p, panel);
  const auto run = [&]<bool kCoded>() {
    if constexpr (kRows == 1) {
      if (a.offset != nullptr)
        return multiply_groups<kSize, kPieces, 1, int16_t, kCoded, Fetch::plain>(a, a.offset, options, p, panel);
      if (options.prefetch_all)
        return multiply_groups<kSize, kPieces, 1, int32_t, kCoded, Fetch::ahead>(a, a.col, options, p, panel);
    }
    if constexpr (kRows == kMostGroupRows)
      if (a.shifted)
        return multiply_groups<kSize, kPieces, kRows, int32_t, kCoded, Fetch::shifted>(a, a.col, options, p, panel);
    // Rows that share their columns spend few bytes on indices and few loads on X, so they have one encoding.
    return multiply_groups < kSize, kPieces, kRows, int32_t, kCoded && kRows == 1,
           Fetch::plain > (a, a.col, options, p, panel);
  };
  return a.code != nullptr ? run.template operator()<true>() : run.template operator()<false>();
}

template <int kRows = 1>
void by_rows(const Section& a, Options options, const Product& p, const Panel& panel) {
  if constexpr (kRows < kMostGroupRows)
    if (a.group_rows > kRows) return by_rows<kRows + 1>(a, options, p, panel);
  // More vectors than the registers hold take several passes, during which the section stays in cache.
  constexpr int64_t kMost = kWidth * most_pieces(kRows);
  for (int64_t first = 0; first < panel.vectors; first += kMost)
    by_width<kRows>(a, options, {p.alpha, p.x + first, p.beta, p.y + first},
                    {std::min(kMost, panel.vectors - first), panel.ldx, panel.ldy});
}

}  // namespace

template <>
void multiply_sections<kIsa>(const Section* sections, int64_t count, Options options, Product p, Panel panel) {
  for (const Section& section : std::span(sections, count)) by_rows(section, options, p, panel);
  if (options.from_memory) end_streaming();
}

}  // namespace spmvlab::panels
