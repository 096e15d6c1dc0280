#include <algorithm>

#include "kernels/formats/packed/layout.hpp"
#include "kernels/simd/coded.hpp"

namespace spmvlab::packed {
namespace {

enum class Mode { assemble, gather, mirror };

/// Stores the total of each run of lanes.
template <int kRun>
void store_totals(Reg* sums, double* to) {
  constexpr int kRegsOfRun = std::max(kRun / kWidth, 1);
  unrolled<kRegs / kRegsOfRun>([&](int first) {
    const int reg = first * kRegsOfRun;
    unrolled<kRegsOfRun - 1>([&](int k) { sums[reg] += sums[reg + k + 1]; });
    if constexpr (kRun == 1) {
      store(to + reg * kWidth, sums[reg]);
    } else {
      for_each_piece<kRun>(sums[reg], reg * kWidth, [&](int lane, auto piece) { to[lane / kRun] = sum(piece); });
    }
  });
}

template <Coding kCoding, int kRows, Indexing kIndexing, Mode kMode>
[[gnu::flatten]] Cursor multiply_batch(Batch batch, Cursor at, const Window& window, const Product& p, double* slots) {
  using Index = std::conditional_t<kIndexing == Indexing::near, uint16_t, int32_t>;
  constexpr int kRun = run_of(kIndexing);
  constexpr int kDepth = depth_of(kIndexing);
  constexpr int kVectorBytes = vector_bytes(kCoding);
  // The steps of large groups have so few instructions for each line that the CPU's own prefetcher is best left ahead.
  constexpr int kAheadInPlane =
      kRows > 2 && kMode != Mode::mirror ? kLookaheadBytes / 8 : kLookaheadBytes / std::min(kRows, 2);
  const int ahead = kRows == 1 || batch.planes ? kAheadInPlane : kLookaheadBytes;
  const bool prefetching = window.from_memory;
  const bool into_l1 = window.into_l1;
  const Decoder<kCoding> decoder(window.table);
  const int64_t plane = batch.row_stride() * kVectorBytes;
  const int64_t step = kRows == 1 ? kVectorBytes : batch.step_stride() * kVectorBytes;
  const double* const all_x = p.x;
  double* const all_y = p.y;
  const Reg alpha = splat(p.alpha);

  for (int s = 0; s < batch.slices; ++s) {
    const Slice slice = *at.take<Slice>();
    const double* x = opaque(all_x + slice.first_column);
    double* y = kMode == Mode::mirror ? opaque(all_y + slice.first_column) : nullptr;
    Reg own_x[kRows][kRegs];
    if constexpr (kMode == Mode::mirror) {
      const auto* row = at.take<uint16_t>(sizeof(uint16_t) * kLanes);
      unrolled<kRows * kRegs>([&](int k) {
        own_x[k / kRegs][k % kRegs] = assemble(all_x + window.first_row + k / kRegs, row + k % kRegs * kWidth);
      });
    }
    Reg sums[kRows][kRegs] = {};
    const std::byte* const end = at.values + slice.steps * step;
    do {
      const auto* index = at.take<Index>(index_bytes(kIndexing));
      const auto values = [&](int v) { return at.values + v / kRows * step + v % kRows * plane; };
      if (prefetching) {
        with_level(into_l1,
                   [&]<int kLevel>() { unrolled<kDepth * kRows>([&](int v) { prefetch<kLevel>(values(v), ahead); }); });
        prefetch(index, kLookaheadBytes / 2);
      }
      const Indices<Index, kLanes / kRun> offsets(index);
      unrolled<kRegs>([&](int reg) {
        Reg columns[kDepth];
        if constexpr (kDepth == 3) {
          assemble_threes(x, offsets, reg * kWidth, columns);
        } else {
          columns[0] =
              kMode == Mode::gather ? gather(x, index + reg * kWidth) : assemble_runs<kRun>(x, offsets, reg * kWidth);
        }
        Reg mirrored[kDepth] = {};
        unrolled<kDepth * kRows>([&](int v) {
          Reg& sum = sums[v % kRows][reg];
          sum = decoder.fma(values(v), reg, columns[v / kRows], sum);
          if constexpr (kMode == Mode::mirror)
            mirrored[v / kRows] = decoder.fma(values(v), reg, own_x[v % kRows][reg], mirrored[v / kRows]);
        });
        unrolled<kDepth>([&](int c) { mirrored[c] *= alpha; });
        if constexpr (kMode == Mode::mirror && kDepth == 3) add_threes(y, offsets, reg * kWidth, mirrored);
        if constexpr (kMode == Mode::mirror && kDepth == 1) add_runs<kRun>(y, offsets, reg * kWidth, mirrored[0]);
      });
      at.values += kDepth * step;
    } while (at.values != end);

    double* slot = slots + slice.slot;
    if (kRun == kLanes || (kRun == 1 && batch.wide)) {
      unrolled<kRows>([&](int r) {
        double total = 0;
        store_totals<kLanes>(sums[r], &total);
        slot[r] += total;
      });
    } else {
      unrolled<kRows>([&](int r) { store_totals<kRun>(sums[r], slot + r * (kLanes / kRun)); });
    }
  }
  return {at.control, at.values + batch.rest() * kVectorBytes};
}

using BatchKernel = Cursor (*)(Batch, Cursor, const Window&, const Product&, double*);

template <Coding kCoding, int kRows, Mode kMode>
BatchKernel by_indexing(Indexing indexing) {
  if constexpr (has_threes(kCoding, kRows))
    if (indexing == Indexing::threes) return multiply_batch<kCoding, kRows, Indexing::threes, kMode>;
  if constexpr (kMode != Mode::gather) {
    if (indexing == Indexing::pairs) return multiply_batch<kCoding, kRows, Indexing::pairs, kMode>;
    if (indexing == Indexing::fours) return multiply_batch<kCoding, kRows, Indexing::fours, kMode>;
    if (indexing == Indexing::eights) return multiply_batch<kCoding, kRows, Indexing::eights, kMode>;
  }
  return indexing == Indexing::near ? multiply_batch<kCoding, kRows, Indexing::near, kMode>
                                    : multiply_batch<kCoding, kRows, Indexing::far, kMode>;
}

template <Coding kCoding, int kRows = 1>
BatchKernel by_rows(Batch batch, Mode mode) {
  if constexpr (kRows < kMostGroupRows)
    if (batch.rows > kRows) return by_rows<kCoding, kRows + 1>(batch, mode);
  // Only the combinations that can win are compiled: groups spend little on fetching x, and short values little on A.
  if constexpr (kCoding == Coding::full)
    if (mode == Mode::mirror) return by_indexing<kCoding, kRows, Mode::mirror>(batch.indexing);
  if constexpr (kRows == 1)
    if (mode == Mode::gather && run_of(batch.indexing) == 1)
      return by_indexing<kCoding, 1, Mode::gather>(batch.indexing);
  return by_indexing<kCoding, kRows, Mode::assemble>(batch.indexing);
}

void multiply_slices(const Window& window, Mode mode, const Product& p, double* slots) {
  for (int slot = 0; slot < window.wide_slots; slot += kWidth) store(slots + slot, splat(0));
  Cursor at{window.control, window.values};
  for (int b = 0; b < window.batches; ++b) {
    const Batch batch = *at.take<Batch>();
    at = for_coding(window.coding, [&]<Coding kCoding>() { return by_rows<kCoding>(batch, mode); })(batch, at, window,
                                                                                                    p, slots);
  }
}

enum class Store { plain, streaming, adding };

/// Adds a pattern's diagonals to `kStrips` strips, whose sums hide each other's latency.
template <int kStrips, bool kSameValues>
void add_diagonals(const Strip* strips, const Common& common, bool into_l1, const double* x, Reg* sums) {
  const double* values[kStrips];
  unrolled<kStrips>(
      [&](int s) { values[s] = common.strip_values + int64_t{strips[kSameValues ? 0 : s].values} * kLanes; });
  const Diagonal* pattern = common.patterns + strips->pattern;
  const StripLookahead lookahead = common.lookahead;
  int64_t ahead = lookahead.ahead + int64_t{strips->values % kBlockVectors} * lookahead.skew;
  const auto add = [&](const Diagonal* d, Reg* sums) {
    if (!kSameValues && lookahead.step != 0) {
      with_level(into_l1, [&]<int kLevel>() { unrolled<kStrips>([&](int s) { prefetch<kLevel>(values[s], ahead); }); });
      ahead += lookahead.step;
    }
    unrolled<kStrips * kRegs>([&](int k) {
      sums[k] = fma_stored(load(values[k / kRegs] + d->values + k % kRegs * kWidth), load(x + d->column + k * kWidth),
                           sums[k]);
    });
  };
  const Diagonal* d = pattern + 1;
  const Diagonal* end = d + pattern->column;
  if constexpr (kStrips == 1) {
    Reg more[kRegs] = {};
    for (; d + 1 < end; d += 2) {
      add(d, sums);
      add(d + 1, more);
    }
    if (d < end) add(d, sums);
    unrolled<kRegs>([&](int k) { sums[k] += more[k]; });
  } else {
    for (; d < end; ++d) add(d, sums);
  }
}

/// Walks the rows in their own order: adds each strip's diagonals to its rows' slots, and stores y.
template <Store kStore>
[[gnu::flatten]] void finish_window(const Window& whole, const Common& shared, Product p, const double* slots) {
  const Window window = whole;
  const Common common = shared;
  const Reg alpha = splat(p.alpha);
  const Reg beta = splat(p.beta);
  const double* x = p.x + window.first_row;
  double* y = p.y + window.first_row;

  const uint16_t* slot = window.slot;
  const auto finish = [&]<int kStrips>(int64_t row, const Strip* strips) {
    Reg sums[kStrips * kRegs] = {};
    if (window.x_ahead != 0)
      unrolled<kStrips>([&](int s) { prefetch(x + row + s * kLanes, 8 * int64_t{window.x_ahead}); });
    if (strips != nullptr ? common.patterns[strips->pattern].values != 0 : slot != nullptr) {
      if (window.from_memory) prefetch(slot, kLookaheadBytes / 2);
      unrolled<kStrips * kRegs>([&](int k) { sums[k] = assemble(slots, slot + k * kWidth); });
      slot += kStrips * kLanes;
    }
    if (strips != nullptr) {
      bool same_values = kStrips > 1;
      unrolled<kStrips - 1>([&](int s) { same_values &= strips[s + 1].values == strips[0].values; });
      if (same_values) {
        add_diagonals<kStrips, true>(strips, common, window.into_l1, x + row, sums);
      } else {
        add_diagonals<kStrips, false>(strips, common, window.into_l1, x + row, sums);
      }
    }
    unrolled<kStrips * kRegs>([&](int k) {
      double* to = y + row + k * kWidth;
      if constexpr (kStore == Store::plain) store(to, alpha * sums[k]);
      if constexpr (kStore == Store::streaming) stream(to, alpha * sums[k]);
      if constexpr (kStore == Store::adding) store(to, fma(beta, load(to), alpha * sums[k]));
    });
    return kStrips * kLanes;
  };

  constexpr int kTogether = kRegs <= 2 ? 4 : 2;
  int64_t row = 0;
  if (window.strips == nullptr)
    while (row + kLanes <= window.rows) row += finish.template operator()<1>(row, nullptr);
  while (row + kLanes <= window.rows) {
    const Strip* strips = window.strips + row / kLanes;
    if (window.from_memory) prefetch(strips, kLookaheadBytes / 8);
    bool together = !common.one_stream && row + kTogether * kLanes <= window.rows;
    unrolled<kTogether - 1>([&](int s) { together = together && strips[s + 1].pattern == strips[0].pattern; });
    row += together ? finish.template operator()<kTogether>(row, strips) : finish.template operator()<1>(row, strips);
  }
  for (; row < window.rows; ++row) finish_row(p, y + row, slot != nullptr ? slots[*slot++] : 0);
}

}  // namespace

template <>
void multiply_windows<kIsa>(const Window* windows, int64_t count, const Common& common, Product p) {
  alignas(64) double slots[kMostSlots];
  const bool streaming = common.stream_y && can_stream(p, p.y + windows->first_row);
  const Mode fetch = common.use_gather ? Mode::gather : Mode::assemble;
  for (const Window* window = windows; window < windows + count; ++window) {
    multiply_slices(*window, window->mirrored ? Mode::mirror : fetch, p, slots);
    if (window->adds || p.beta != 0) {
      finish_window<Store::adding>(*window, common, {p.alpha, p.x, window->adds ? 1 : p.beta, p.y}, slots);
    } else {
      (streaming ? finish_window<Store::streaming> : finish_window<Store::plain>)(*window, common, p, slots);
    }
  }
  if (streaming) end_streaming();
}

template <>
void permute_vector<kIsa>(const int32_t* index, Range share, Product p) {
  constexpr int kAhead = 256;
  int64_t i = share.begin;
  for (const bool streaming = can_stream(p, p.y + i); streaming && i + kAhead + kLanes <= share.end; i += kLanes) {
    unrolled<kLanes>([&](int lane) { prefetch(p.x + index[i + kAhead + lane], 0); });
    unrolled<kRegs>(
        [&](int reg) { stream(p.y + i + reg * kWidth, splat(p.alpha) * assemble(p.x, index + i + reg * kWidth)); });
  }
  end_streaming();
  for (; i < share.end; ++i) finish_row(p, p.y + i, p.x[index[i]]);
}

}  // namespace spmvlab::packed
