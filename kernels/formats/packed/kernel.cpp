#include <algorithm>

#include "kernels/formats/packed/layout.hpp"
#include "kernels/simd/coded.hpp"
#include "kernels/simd/rows.hpp"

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
[[gnu::flatten]] Cursor multiply_batch(Batch batch, Cursor at, const Window& window, Fetching fetching,
                                       const Product& p, double* slots) {
  using Index = std::conditional_t<kIndexing == Indexing::near, uint16_t, int32_t>;
  constexpr int kRun = run_of(kIndexing);
  constexpr int kDepth = depth_of(kIndexing);
  constexpr int kVectorBytes = vector_bytes(kCoding);
  // The steps of large groups have so few instructions for each line that the CPU's own prefetcher is best left ahead.
  constexpr int kAheadInPlane = kLookaheadBytes / (kRows > 2 && kMode != Mode::mirror ? 8 : 2);
  const bool prefetching = window.from_memory;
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
        if (kRows == 1 || !batch.planes) {
          prefetch_stream<ceil_div(kDepth * kRows * kVectorBytes, 64)>(fetching, at.values);
        } else {
          with_level(fetching.into_l1, [&]<int kLevel>() {
            unrolled<kDepth * kRows>([&](int v) { prefetch<kLevel>(values(v), kAheadInPlane); });
          });
        }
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

using BatchKernel = Cursor (*)(Batch, Cursor, const Window&, Fetching, const Product&, double*);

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

void multiply_slices(const Window& window, Mode mode, Fetching fetching, const Product& p, double* slots) {
  for (int slot = 0; slot < window.wide_slots; slot += kWidth) store(slots + slot, splat(0));
  Cursor at{window.control, window.values};
  for (int b = 0; b < window.batches; ++b) {
    const Batch batch = *at.take<Batch>();
    const BatchKernel kernel =
        for_coding(window.coding, [&]<Coding kCoding>() { return by_rows<kCoding>(batch, mode); });
    at = kernel(batch, at, window, fetching, p, slots);
  }
}

enum class Store { plain, streaming, adding };

/// Where the values of strips that go together lie.
enum class Places { same, consecutive, any };

/// Adds a pattern's diagonals to `kStrips` strips, whose sums hide each other's latency.
template <int kStrips, Places kPlaces>
void add_diagonals(const Strip* strips, const Common& common, StripLookahead& ahead, Fetching fetching, const double* x,
                   Reg* sums) {
  // Values are consecutive where they are mirrored, and so only every other read is the first.
  constexpr int kNewLines = kPlaces == Places::consecutive ? kStrips / 2 + 1 : kStrips;
  const double* values[kStrips];
  unrolled<kStrips>([&](int s) {
    values[s] = opaque(common.strip_values + int64_t{strips[kPlaces == Places::any ? s : 0].values} * kLanes);
  });
  const Diagonal* pattern = common.patterns + strips->pattern;
  const int64_t step = ceil_div(ahead.step, kStripsTogether / kStrips);
  const auto add = [&](const Diagonal* d, Reg* sums) {
    if (kPlaces != Places::same && ahead.from != nullptr) {
      prefetch_stream<kNewLines>(fetching, ahead.from);
      ahead.from += step;
    }
    const double* columns = opaque(x + d->column);
    const double* val = nullptr;
    unrolled<kStrips * kRegs>([&](int k) {
      if (kPlaces == Places::any ? k % kRegs == 0 : k == 0) val = opaque(values[k / kRegs] + d->values);
      const int place = (kPlaces == Places::consecutive ? k : k % kRegs) * kWidth;
      sums[k] = fma_stored(load(val + place), load(columns + k * kWidth), sums[k]);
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
[[gnu::flatten, gnu::noinline]] void finish_window(const Window& whole, const Common& shared, Fetching fetching,
                                                   Product p, const double* slots) {
  const Window window = whole;
  const Common common = shared;
  const Reg alpha = splat(p.alpha);
  const Reg beta = splat(p.beta);
  const double* x = p.x + window.first_row;
  double* y = p.y + window.first_row;

  StripLookahead ahead = window.lookahead;
  const uint16_t* slot = window.slot;
  const auto finish = [&]<int kStrips>(int64_t row, const Strip* strips) {
    Reg sums[kStrips * kRegs] = {};
    if (window.from_memory) {
      with_level(fetching.into_l1, [&]<int kLevel>() {
        if (window.x_ahead != 0) prefetch_each<kStrips, kLevel>(x + row, 8 * int64_t{window.x_ahead});
        // Where x comes in far ahead, it is back in the last cache by its own rows' turn.
        if (window.x_ahead > 2 * kMostWindowRows) prefetch_each<kStrips, kLevel>(x + row, kLookaheadBytes / 2);
        if (kStore != Store::streaming) prefetch_each<kStrips, kLevel>(y + row, kLookaheadBytes / 4);
      });
    }
    if (strips != nullptr ? common.patterns[strips->pattern].values != 0 : slot != nullptr) {
      if (window.from_memory) prefetch(slot, kLookaheadBytes / 2);
      unrolled<kStrips * kRegs>([&](int k) { sums[k] = assemble(slots, slot + k * kWidth); });
      slot += kStrips * kLanes;
    }
    if (strips != nullptr) {
      const auto spaced = [&](uint32_t gap) {
        bool all = kStrips > 1;
        unrolled<kStrips - 1>([&](int s) { all &= strips[s + 1].values == strips[s].values + gap; });
        return all;
      };
      if (spaced(0)) {
        add_diagonals<kStrips, Places::same>(strips, common, ahead, fetching, x + row, sums);
      } else if (spaced(1)) {
        add_diagonals<kStrips, Places::consecutive>(strips, common, ahead, fetching, x + row, sums);
      } else {
        add_diagonals<kStrips, Places::any>(strips, common, ahead, fetching, x + row, sums);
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

  constexpr int kTogether = kRegs <= 2 ? kStripsTogether : 2;
  int64_t row = 0;
  if (window.strips == nullptr)
    while (row + kLanes <= window.rows) row += finish.template operator()<1>(row, nullptr);
  while (row + kLanes <= window.rows) {
    const Strip* strips = window.strips + row / kLanes;
    if (window.from_memory) prefetch(strips, kLookaheadBytes / 8);
    bool together = row + kTogether * kLanes <= window.rows;
    unrolled<kTogether - 1>([&](int s) { together = together && strips[s + 1].pattern == strips[0].pattern; });
    row += together ? finish.template operator()<kTogether>(row, strips) : finish.template operator()<1>(row, strips);
  }
  for (; row < window.rows; ++row) finish_row(p, y + row, slot != nullptr ? slots[*slot++] : 0);
}

}  // namespace

template <>
void multiply_windows<kIsa>(const Window* windows, int64_t count, const Common& common, Fetching fetching, Product p) {
  alignas(64) double slots[kMostSlots];
  const bool streaming = common.stream_y && can_stream(p, p.y + windows->first_row);
  const Mode fetch = common.use_gather ? Mode::gather : Mode::assemble;
  for (const Window* window = windows; window < windows + count; ++window) {
    multiply_slices(*window, window->mirrored ? Mode::mirror : fetch, fetching, p, slots);
    if (window->adds || p.beta != 0) {
      finish_window<Store::adding>(*window, common, fetching, {p.alpha, p.x, window->adds ? 1 : p.beta, p.y}, slots);
    } else {
      (streaming ? finish_window<Store::streaming> : finish_window<Store::plain>)(*window, common, fetching, p, slots);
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
