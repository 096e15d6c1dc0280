#include <span>

#include "kernels/formats/stencils/stencils.hpp"
#include "kernels/simd/panel.hpp"

namespace spmvlab {
namespace {

/// The CPU follows these streams by itself, and prefetches only bring them the last step, into the first level.
constexpr int kLeadBytes = 2048;
/// Stencils of 3 to this many legs are unrolled. A leg is one diagonal, or three side by side.
constexpr int kMostLegs = 9;

/// A run, and what it is multiplied by.
struct Task {
  const StencilRun* run;
  const int32_t* offset;
  const double* val;
  bool streaming;
  Product p;
  Panel panel;
};

template <class Shape>
[[gnu::flatten]] void multiply_any(const Shape shape, const Task& task, const Product& p) {
  constexpr int kPieces = Shape::kPieces;
  constexpr int kSets = sets_of(kPieces, 3);
  const StencilRun& run = *task.run;
  const double* val = task.val;
  const Finisher finish(p, task.streaming && shape.vectors == Shape::kWords &&
                               streams_whole_lines(p, shape.vectors, task.panel.ldy, true));
  for (int64_t r = 0; r < run.rows; ++r) {
    for (const int32_t first : std::span(run.first, run.strands)) {
      typename Shape::Piece sets[kSets * kPieces] = {};
      const auto add = [&](int64_t k, int set) {
        const double* x = p.x + (first + r + task.offset[k]) * task.panel.ldx;
        unrolled<kPieces>([&](int s) { sets[set * kPieces + s] += val[k] * shape.load(x, s); });
      };
      int64_t k = 0;
      for (; k + kSets <= run.length; k += kSets) {
        prefetch<1>(val + k, kLeadBytes);
        unrolled<kSets>([&](int set) { add(k + set, set); });
      }
      for (; kSets > 1 && k < run.length; ++k) add(k, 0);
      typename Shape::Piece sums[kPieces];
      add_sets(sets, sums);
      double* y = p.y + (first + r) * task.panel.ldy;
      finish(sums, [&](int s) { return y + shape.place(s); });
      val += run.constant ? 0 : run.length;
    }
  }
}

/// For a whole number of passes, each over kPieces registers of kSize vectors.
template <int kLegs, int kSpan, bool kConstant, int kSize, int kPieces>
[[gnu::flatten, gnu::noinline]] void multiply_unrolled(const Task& task) {
  using Piece = decltype(load_piece<kSize>(nullptr));
  constexpr int kLength = kLegs * kSpan;
  constexpr int kWords = kSize * kPieces;
  constexpr bool kFewValues = kLength <= kMostLegs;
  const StencilRun& run = *task.run;
  const int64_t vectors = task.panel.vectors;
  const int64_t ldx = task.panel.ldx;
  const Finisher finish(task.p, task.streaming);
  const bool woven = run.strands > 1;
  const double* val = task.val;
  const double* x[kLegs];
  unrolled<kLegs>([&](int leg) { x[leg] = opaque(task.p.x + task.offset[leg * kSpan] * ldx); });
  Piece held[kLength];
  const auto hold_values = [&] { unrolled<kLength>([&](int k) { held[k] = val[k] - Piece{}; }); };

  // One pass over a row, or over two with no gap between them, which share their loads of X along a leg.
  const auto pass = [&]<int kRows>(int64_t at, double* y) {
    constexpr int kSums = kRows * kPieces;
    constexpr int kSets = kFewValues ? 1 : sets_of(kSums, 3);
    constexpr int kLoads = (kRows + kSpan - 1) * kPieces;
    constexpr bool kHeld = kFewValues && (kConstant || kRows == 1);
    if (kRows > 1 || !woven) prefetch_each<(kRows * kWords + kLanes - 1) / kLanes, 1>(x[kLegs - 1] + at, kLeadBytes);
    Piece sets[kSets * kSums];
    const double* from = nullptr;
    unrolled<kLegs * kLoads>([&](int step) {
      const int leg = step / kLoads;
      const int j = step % kLoads / kPieces;
      if (step % kLoads == 0) {
        from = x[leg] + at;
      } else if (step % kPieces == 0) {
        from = kRows > 1 ? from + kWords : opaque(from + ldx);
      }
      const auto loaded = load<Piece>(from + step % kPieces * kSize);
      const Piece some = kSpan > 1 && kRows > 1 ? once(loaded) : loaded;
      unrolled<kSpan>([&](int d) {
        const int r = j - d;
        if (r < 0 || r >= kRows) return;
        const int k = leg * kSpan + d;
        const Piece product = kHeld ? held[k] * some : val[(kConstant ? 0 : r * kLength) + k] * some;
        const int s = leg % kSets * kSums + r * kPieces + step % kPieces;
        sets[s] = leg < kSets && d == 0 ? product : sets[s] + product;
      });
    });
    Piece sums[kSums];
    add_sets(sets, sums);
    finish(sums, [&](int s) { return y + s * kSize; });
  };
  const auto next_values = [&]<int kRows>() {
    if constexpr (!kConstant) prefetch_each<(kRows * kLength + kLanes - 1) / kLanes, 1>(val, kLeadBytes);
    val += kConstant ? 0 : kRows * kLength;
  };

  if (kFewValues && kConstant) hold_values();
  int64_t r = 0;
  if constexpr (kPieces <= 2) {
    if (vectors == kWords && ldx == kWords && task.panel.ldy == kWords && !woven) {
      double* const y = task.p.y;
      r = run.rows / 2 * 2;
      for (int64_t at = int64_t{run.first[0]} * kWords, end = at + r * kWords; at < end; at = opaque(at + 2 * kWords)) {
        pass.template operator()<2>(at, y + at);
        next_values.template operator()<2>();
      }
    }
  }
  for (; r < run.rows; ++r) {
    for (const int32_t first : std::span(run.first, run.strands)) {
      if (kFewValues && !kConstant) hold_values();
      double* y = task.p.y + (first + r) * task.panel.ldy;
      for (int64_t at = (first + r) * ldx, end = at + vectors; at < end; at += kWords, y += kWords)
        pass.template operator()<1>(opaque(at), y);
      next_values.template operator()<1>();
    }
  }
}

/// False if no registers cover the vectors evenly.
template <int kLegs, int kSpan, bool kConstant>
bool by_vectors(const Task& task) {
  const auto covers = [&]<int kSize, int kPieces>() {
    if (task.panel.vectors % (kSize * kPieces) != 0) return false;
    multiply_unrolled<kLegs, kSpan, kConstant, kSize, kPieces>(task);
    return true;
  };
  // Values that the registers do not hold are loaded in each pass, so those passes are wide.
  if constexpr (kSpan > 1)
    if (covers.template operator()<kWidth, std::min(8, 32 / kWidth)>()) return true;
  if (covers.template operator()<kWidth, 2>() || covers.template operator()<kWidth, 1>()) return true;
  return kWidth > 4 && covers.template operator()<std::min(kWidth, 4), 1>();
}

template <int kLegs, int kSpan>
bool by_values(const Task& task) {
  return task.run->constant ? by_vectors<kLegs, kSpan, true>(task) : by_vectors<kLegs, kSpan, false>(task);
}

template <int kLegs = kMostLegs>
bool by_length(const Task& task) {
  if (task.run->length == kLegs) return by_values<kLegs, 1>(task);
  if constexpr (kLegs > 3) return by_length<kLegs - 1>(task);
  return task.run->length == 3 * kMostLegs && task.run->in_threes && by_values<kMostLegs, 3>(task);
}

}  // namespace

template <>
void multiply_stencils<kIsa>(const StencilChunk& chunk, bool from_memory, Product p, Panel panel) {
  const bool streaming = from_memory && streams_whole_lines(p, panel.vectors, panel.ldy, true);
  Task task{chunk.run, chunk.offset, chunk.val, streaming, p, panel};
  for (; task.run < chunk.run + chunk.runs; ++task.run) {
    prefetch<1>(task.run, kLeadBytes / 4);
    prefetch<1>(task.offset, kLeadBytes / 4);
    prefetch<1>(task.val, kLeadBytes);
    if (!by_length(task))
      for_each_pass<1>(p, panel, [&](auto shape, const Product& pass) { multiply_any(shape, task, pass); });
    task.offset += task.run->length;
    task.val += task.run->values();
  }
  if (streaming) end_streaming();
}

}  // namespace spmvlab
