#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/formats/bins/bins.hpp"

namespace spmvlab {
namespace {

/// Offsets have 16 bits, and bins need one more for padding.
constexpr int kLargestShift = 15;

/// The smallest tiles, from what a first-level cache holds, in which padding stays near a tenth.
int fitting_shift(const CsrView& a) {
  constexpr double kTileEntries = 28;
  const double density = static_cast<double>(a.nnz() + 1) / static_cast<double>((a.rows + 1) * (a.cols + 1));
  return std::clamp(static_cast<int>(std::ceil(std::log2(kTileEntries / density) / 2)), 11, kLargestShift);
}

struct Tiles {
  Tiles(const CsrView& a, int shift, int parts);

  int64_t products() const { return row_offset.size(); }

  int shift;
  ValueCoder coder{true, true};
  std::vector<Band> bands;
  std::vector<Bin> bins;
  std::vector<Range> bands_of_part;
  std::vector<Range> bins_of_part;
  Buffer<uint16_t> column_offset;
  Buffer<std::byte> values;
  Buffer<uint32_t> destination;
  Buffer<uint16_t> row_offset;

 private:
  void count(const CsrView& a);
  void lay_out();
  void fill(const CsrView& a, Range own_bins);
  uint32_t* tiles_of(int64_t bin) { return &tiles_[bin * std::ssize(bands)]; }

  Buffer<uint32_t> tiles_;  ///< bin by bin: first each tile's vectors, and then where they start among the bands'
};

Tiles::Tiles(const CsrView& a, int shift, int parts) : shift(shift), bands(ceil_div(a.cols, 1 << shift)) {
  for (const Range rows : split_by_entries(a, {0, a.rows}, parts)) {
    const int64_t first_bin = std::ssize(bins);
    for (int64_t row = rows.begin; row < rows.end; row += 1 << shift)
      bins.push_back({{row, std::min(row + (1 << shift), rows.end)}, {}, nullptr});
    bins_of_part.push_back({first_bin, std::ssize(bins)});
  }
  const int64_t tiles = std::ssize(bins) * std::ssize(bands);
  if (tiles > a.nnz() + (1 << 20)) throw Unsuitable("there would be more tiles than entries: " + std::to_string(tiles));
  if (a.nnz() / kLanes + tiles > UINT32_MAX) throw Unsuitable("too many entries for 32-bit destinations");
  tiles_ = Buffer<uint32_t>(tiles, 0);
  coder.survey(a.val, a.nnz());
  count(a);
  lay_out();
  // The thread that reads a band touches it first; the one that fills it is another.
  for_each_part(parts, [&](int part) {
    for (int64_t b = bands_of_part[part].begin; b < bands_of_part[part].end; ++b) {
      const int64_t first = bands[b].destination - destination.data();
      const auto touch = [&](auto& buffer, int64_t each) {
        for (int64_t k = 0; k < bands[b].vectors * each; k += 4096 / sizeof(buffer[0])) buffer[first * each + k] = {};
      };
      touch(column_offset, kLanes);
      touch(values, vector_bytes(coder.coding()));
      touch(destination, 1);
    }
  });
  for_each_part(parts, [&](int part) { fill(a, bins_of_part[part]); });
  tiles_ = {};
}

void Tiles::count(const CsrView& a) {
  for_each_part(static_cast<int>(bins_of_part.size()), [&](int part) {
    for (int64_t bin = bins_of_part[part].begin; bin < bins_of_part[part].end; ++bin) {
      uint32_t* tiles = tiles_of(bin);
      for (int64_t k = a.start[bins[bin].rows.begin]; k < a.start[bins[bin].rows.end]; ++k) ++tiles[a.col[k] >> shift];
      for (size_t band = 0; band < bands.size(); ++band) tiles[band] = ceil_div(tiles[band], kLanes);
    }
  });
}

void Tiles::lay_out() {
  int64_t vectors = 0;
  for (int64_t bin = 0; bin < std::ssize(bins); ++bin) {
    bins[bin].vectors.begin = vectors;
    for (size_t band = 0; band < bands.size(); ++band) {
      const uint32_t size = std::exchange(tiles_of(bin)[band], bands[band].vectors);
      bands[band].vectors += size;
      vectors += size;
    }
    bins[bin].vectors.end = vectors;
  }
  const int value_bytes = vector_bytes(coder.coding());
  column_offset = Buffer<uint16_t>(vectors * kLanes);
  values = Buffer<std::byte>(vectors * value_bytes);
  destination = Buffer<uint32_t>(vectors);
  row_offset = Buffer<uint16_t>(vectors * kLanes);
  for (Bin& bin : bins) bin.offset = row_offset.data() + bin.vectors.begin * kLanes;

  const int64_t parts = std::ssize(bins_of_part);
  bands_of_part.resize(parts);
  for (int64_t b = 0, first = 0; b < std::ssize(bands); first += bands[b++].vectors) {
    bands[b] = {b << shift, bands[b].vectors, column_offset.data() + first * kLanes,
                values.data() + first * value_bytes, destination.data() + first};
    Range& share = bands_of_part[(first + bands[b].vectors / 2) * parts / (vectors + 1)];
    share = {share.size() == 0 ? b : share.begin, b + 1};
  }
}

/// A bin's entries are sorted into tiles in cache, and then go to their bands as whole vectors.
void Tiles::fill(const CsrView& a, Range own_bins) {
  std::vector<int64_t> next(bands.size() + 1);
  std::vector<uint16_t> columns;
  std::vector<double> sorted;
  const int value_bytes = vector_bytes(coder.coding());
  for (int64_t b = own_bins.begin; b < own_bins.end; ++b) {
    const Bin& bin = bins[b];
    const auto vectors_in = [&](size_t band) {
      return (b + 1 < std::ssize(bins) ? tiles_of(b + 1)[band] : bands[band].vectors) - tiles_of(b)[band];
    };
    next[0] = 0;
    for (size_t band = 0; band < bands.size(); ++band) next[band + 1] = next[band] + vectors_in(band) * kLanes;
    columns.assign(next.back(), 0);
    sorted.assign(next.back(), kPadding);
    uint16_t* rows = row_offset.data() + bin.vectors.begin * kLanes;
    std::fill_n(rows, next.back(), bin.rows.size());
    for (int64_t row = bin.rows.begin; row < bin.rows.end; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const int64_t to = next[a.col[k] >> shift]++;
        rows[to] = row - bin.rows.begin;
        columns[to] = a.col[k] & ((1 << shift) - 1);
        sorted[to] = stored_value(a.val[k]);
      }
    }
    for (int64_t band = 0, from = 0; band < std::ssize(bands); ++band) {
      const int64_t to = bands[band].destination - destination.data() + tiles_of(b)[band];
      const int64_t vectors = vectors_in(band);
      if (vectors == 0) continue;
      std::copy_n(&columns[from * kLanes], vectors * kLanes, &column_offset[to * kLanes]);
      coder.encode(&sorted[from * kLanes], vectors, &values[to * value_bytes]);
      std::iota(&destination[to], destination.data() + to + vectors, bin.vectors.begin + from);
      from += vectors;
    }
  }
}

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const auto given = static_cast<int>(spec.integer("tile"));
  const auto tiles = std::make_shared<Tiles>(a, given > 0 ? given : fitting_shift(a), target.parts);
  const int64_t sums_words = (1 << tiles->shift) + kLanes;
  const auto multiply = SPMVLAB_KERNEL_FOR(target.isa, multiply_band);
  const auto add_up = SPMVLAB_KERNEL_FOR(target.isa, add_up_bin);

  // The parts share one layout, so the first reports it all. Products are written in one stage and read in the next.
  Traffic traffic = Traffic::reading(tiles->column_offset.bytes() + tiles->values.bytes() + tiles->destination.bytes() +
                                     tiles->row_offset.bytes()) +
                    Traffic::storing(8 * (tiles->products() + a.rows));
  ValueArrays values;
  if (tiles->coder.coding() == Coding::full)
    values = std::vector{std::span(reinterpret_cast<double*>(tiles->values.data()), tiles->products())};
  std::vector<Stage> stages(2);
  for (int part = 0; part < target.parts; ++part) {
    stages[0].push_back(part_that_runs(
        std::exchange(traffic, {}),
        [=](const Call& call) {
          for (int64_t b = tiles->bands_of_part[part].begin; b < tiles->bands_of_part[part].end; ++b) {
            multiply(tiles->bands[b], tiles->coder.coding(), tiles->coder.table().data(), call.product.x, call.scratch);
            call.poll();
          }
        },
        std::exchange(values, ValueArrays(std::in_place))));
    stages[1].push_back(part_that_runs({}, [=](const Call& call) {
      for (int64_t b = tiles->bins_of_part[part].begin; b < tiles->bins_of_part[part].end; ++b) {
        add_up(tiles->bins[b], call.scratch, call.scratch + tiles->products() + part * sums_words, call.product);
        call.poll();
      }
    }));
  }
  return {staged_operator(std::move(stages), tiles->products() + target.parts * sums_words)};
}

}  // namespace

Variant bins_variant() {
  return {"bins",
          "two stages that stream products into bins of rows, for large scattered matrices",
          {{"tile", "tiles have 2^tile rows and columns; 0 fits them to the density", "0", {}, 0, kLargestShift}},
          build,
          "bins"};
}

}  // namespace spmvlab
