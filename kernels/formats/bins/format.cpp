#include "kernels/core/parts.hpp"
#include "kernels/formats/bins/bins.hpp"
#include "kernels/formats/bins/tiles.hpp"

namespace spmvlab::bins {
namespace {

void list_band(const Tiles& tiles, int64_t band, const EntryVisitor& visit) {
  const Entries& entries = tiles.bands[band];
  const Bin* bin = tiles.bins.data();
  for (int64_t v = 0; v < entries.vectors; ++v) {
    while (entries.destination[v] >= bin->products.end) ++bin;
    const uint16_t* row = bin->row + (entries.destination[v] - bin->products.begin) * kLanes;
    for (int lane = 0; lane < kLanes; ++lane)
      if (const auto value = tiles.value(entries, v, lane))
        visit(bin->rows.begin + row[lane], (band << tiles.shift) + entries.column[v * kLanes + lane], *value);
  }
}

void list_hot(const Tiles& tiles, const Bin& bin, const EntryVisitor& visit) {
  const uint16_t* row = bin.row + bin.products.size() * kLanes;
  for (int64_t k = 0; k < bin.hot.vectors * kLanes; ++k)
    if (const auto value = tiles.value(bin.hot, k / kLanes, static_cast<int>(k % kLanes)))
      visit(bin.rows.begin + row[k], tiles.hot_columns[bin.hot.column[k]], *value);
}

void trace_bands(const Tiles& tiles, int part, Range hot_share, Trace& trace) {
  for (int64_t k = hot_share.begin; k < hot_share.end; ++k) trace.read_x(tiles.hot_columns[k]);
  for (int64_t b = tiles.bands_of_part[part].begin; b < tiles.bands_of_part[part].end; ++b)
    for (const uint16_t column : std::span(tiles.bands[b].column, tiles.bands[b].vectors * kLanes))
      trace.read_x((b << tiles.shift) + column);
}

void trace_bins(const Tiles& tiles, int part, int64_t sums_at, Trace& trace) {
  for (int64_t b = tiles.bins_of_part[part].begin; b < tiles.bins_of_part[part].end; ++b) {
    const Bin& bin = tiles.bins[b];
    const int64_t products = bin.products.size() * kLanes;
    for (int64_t k = 0; k < products + bin.hot.vectors * kLanes; ++k) {
      if (k >= products) trace.read(Trace::Array::scratch, bin.hot.column[k - products]);
      trace.update(Trace::Array::scratch, sums_at + bin.row[k]);
    }
  }
}

/// The two stages for some rows.
class Slab {
 public:
  Slab(const CsrView& a, Range rows, const Spec& spec, const Target& target)
      : tiles(a, rows, static_cast<int>(spec.integer("tile")), spec.text("hot") == "yes", target),
        hot(std::ssize(tiles.hot_columns)),
        hot_at(tiles.destination.size() * kLanes),
        sums_at(hot_at + round_up(hot, kLanes)),
        sums_words(round_up(1 << tiles.shift, kLanes) + kLanes),
        cols_(a.cols),
        parts_(target.parts),
        isa_(target.isa) {}

  Range hot_share(int part) const { return even_share(hot, part, parts_); }

  void scatter(int part, const Call& call) const {
    const double* x = call.product.x;
    const Range share = hot_share(part);
    const int64_t words = words_of(call);
    const auto copy = SPMVLAB_KERNEL_FOR(isa_, copy_rows_of_x);
    if (words == 1) {
      for (int64_t k = share.begin; k < share.end; ++k) call.scratch[hot_at + k] = x[tiles.hot_columns[k]];
    } else {
      copy(x, call.panel, tiles.hot_columns.data() + share.begin, share.size(),
           call.scratch + (hot_at + share.begin) * words);
    }
    for (int64_t b = tiles.bands_of_part[part].begin; b < tiles.bands_of_part[part].end; ++b) {
      const int64_t first = b << tiles.shift;
      if (words == 1) {
        SPMVLAB_KERNEL_FOR(isa_, multiply_band)(tiles.bands[b], values(call), x + first, 1 << tiles.shift,
                                                call.scratch);
      } else if (tiles.bands[b].vectors > 0) {
        // Rows of X that lie far apart would use only some of a cache's sets.
        double* band = own_scratch(part, call);
        copy(x + first * call.panel.ldx, call.panel, nullptr, std::min<int64_t>(1 << tiles.shift, cols_ - first), band);
        SPMVLAB_KERNEL_FOR(isa_, multiply_band_panel)(tiles.bands[b], values(call), band, call.panel, call.scratch);
      }
      call.poll();
    }
  }

  void collect(int part, const Call& call) const {
    const Product p{call.product.alpha, call.scratch + hot_at * words_of(call), call.product.beta, call.product.y};
    double* sums = own_scratch(part, call);
    for (int64_t b = tiles.bins_of_part[part].begin; b < tiles.bins_of_part[part].end; ++b) {
      if (words_of(call) == 1) {
        SPMVLAB_KERNEL_FOR(isa_, add_up_bin)(tiles.bins[b], values(call), call.scratch, sums, p);
      } else {
        SPMVLAB_KERNEL_FOR(isa_, add_up_bin_panel)(tiles.bins[b], values(call), call.scratch, sums, p, call.panel);
      }
      call.poll();
    }
  }

  void list(int part, const EntryVisitor& visit) const {
    for (int64_t b = tiles.bands_of_part[part].begin; b < tiles.bands_of_part[part].end; ++b)
      list_band(tiles, b, visit);
    for (int64_t b = tiles.bins_of_part[part].begin; b < tiles.bins_of_part[part].end; ++b)
      list_hot(tiles, tiles.bins[b], visit);
  }

  Tiles tiles;
  // For each vector, the scratch memory holds the products, the hot entries of x, and each part's sums.
  int64_t hot;
  int64_t hot_at;
  int64_t sums_at;
  int64_t sums_words;

 private:
  static int64_t words_of(const Call& call) {
    return call.panel.ldx == 1 && call.panel.ldy == 1 ? 1 : row_words(call.panel.vectors);
  }
  Values values(const Call& call) const { return {tiles.coder.coding(), tiles.coder.table().data(), call.fetching}; }
  double* own_scratch(int part, const Call& call) const {
    return call.scratch + (sums_at + part * sums_words) * words_of(call);
  }

  int64_t cols_;
  int parts_;
  Isa isa_;
};

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const int64_t vectors = spec.integer("vectors");
  std::vector<Stage> stages;
  int64_t scratch_words = 0;
  for (const Range rows : split_by_entries(a, {0, a.rows}, spec.integer("slabs"))) {
    const auto slab = std::make_shared<Slab>(a, rows, spec, target);
    Tiles& tiles = slab->tiles;
    const Coding coding = tiles.coder.coding();
    const int64_t padding =
        (tiles.column.size() - (a.start[rows.end] - a.start[rows.begin])) * vector_bytes(coding) / kLanes;
    ValueArrays arrays;
    if (coding == Coding::full)
      arrays = std::vector{std::span(reinterpret_cast<double*>(tiles.values.data()), tiles.column.size())};

    Stage scattering;
    Stage collecting;
    for (int part = 0; part < target.parts; ++part) {
      // The parts share one layout, and each answers for an even share. Products are written in one stage and read in
      // the next.
      const auto share = [&](int64_t bytes) { return even_share(bytes, part, target.parts).size(); };
      const Traffic sent = Traffic::indices(share(tiles.column.bytes() + tiles.destination.bytes() + 4 * slab->hot)) +
                           Traffic::values(share(tiles.values.bytes()), share(padding)) +
                           Traffic::streaming(share(8 * slab->sums_at));
      const Traffic summed = Traffic::indices(share(tiles.row.bytes())) + Traffic::returning(share(8 * slab->sums_at)) +
                             Traffic::streaming(share(8 * rows.size()));
      scattering.push_back(part_of({sent, [=](const Call& call) { slab->scatter(part, call); },
                                    [=](Trace& trace) { trace_bands(slab->tiles, part, slab->hot_share(part), trace); },
                                    std::exchange(arrays, ValueArrays(std::in_place)),
                                    [=](const EntryVisitor& visit) { slab->list(part, visit); }, vectors}));
      collecting.push_back(part_of(
          {.traffic = summed,
           .run = [=](const Call& call) { slab->collect(part, call); },
           .trace = [=](Trace& trace) { trace_bins(slab->tiles, part, slab->hot + part * slab->sums_words, trace); },
           .most_vectors = vectors}));
    }
    stages.push_back(std::move(scattering));
    stages.push_back(std::move(collecting));
    scratch_words = std::max(scratch_words, slab->sums_at + target.parts * slab->sums_words);
  }
  return {staged_operator(std::move(stages), scratch_words * (vectors > 1 ? row_words(vectors) : 1))};
}

}  // namespace
}  // namespace spmvlab::bins

namespace spmvlab {

Variant bins_variant() {
  return {
      "bins", "two stages that stream products into bins of rows, for large scattered matrices",
      with_fetching(
          {{"tile", "tiles have 2^tile rows and columns; 0 fits them to the density", "0", {}, 0, bins::kLargestShift},
           {"hot",
            "multiply directly by the most used columns, if they hold a fifth of the entries",
            "yes",
            {"yes", "no"}},
           {"vectors", "of a block, that go through the stages side by side", "1", {}, 1, bins::kMostVectors},
           {"slabs", "of rows, that go through both stages in turn, and share their scratch memory", "1", {}, 1, 64}}),
      bins::build, "bins"};
}

}  // namespace spmvlab
