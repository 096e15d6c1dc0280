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
class Slab : public std::enable_shared_from_this<Slab> {
 public:
  Slab(const CsrView& a, Range rows, const Spec& spec, const Target& target)
      : tiles_(a, rows, static_cast<int>(spec.integer("tile")), spec.text("hot") == "yes", target),
        rows_(rows.size()),
        cols_(a.cols),
        entries_(a.start[rows.end] - a.start[rows.begin]),
        vectors_(spec.integer("vectors")),
        parts_(target.parts),
        isa_(target.isa),
        hot_(std::ssize(tiles_.hot_columns)),
        hot_at_(tiles_.destination.size() * kLanes),
        sums_at_(hot_at_ + round_up(hot_, kLanes)),
        sums_words_(round_up(1 << tiles_.shift, kLanes) + kLanes) {}

  int64_t scratch_words() const { return (sums_at_ + parts_ * sums_words_) * vectors_; }

  /// The `first` slab answers for the scratch memory that all of them use.
  std::unique_ptr<Part> scattering(int part, bool first) {
    Traffic products = Traffic::streaming(share(part, 8 * sums_at_));
    products.resident_bytes *= first ? vectors_ : 0;
    const Coding coding = tiles_.coder.coding();
    const int64_t padding = (tiles_.column.size() - entries_) * vector_bytes(coding) / kLanes;
    ValueArrays arrays(std::in_place);
    if (coding != Coding::full) arrays.reset();
    if (arrays && part == 0)
      arrays->emplace_back(reinterpret_cast<double*>(tiles_.values.data()), tiles_.column.size());
    const auto self = shared_from_this();
    return part_of({Traffic::indices(share(part, tiles_.column.bytes() + tiles_.destination.bytes() + 4 * hot_)) +
                        Traffic::values(share(part, tiles_.values.bytes()), share(part, padding)) + products,
                    [self, part](const Call& call) { self->scatter(part, call); },
                    [self, part](Trace& trace) { trace_bands(self->tiles_, part, self->hot_share(part), trace); },
                    arrays, [self, part](const EntryVisitor& visit) { self->list(part, visit); }, vectors_});
  }

  std::unique_ptr<Part> collecting(int part) const {
    const auto self = shared_from_this();
    const int64_t sums_at = hot_ + part * sums_words_;
    return part_of({.traffic = Traffic::indices(share(part, tiles_.row.bytes())) +
                               Traffic::returning(share(part, 8 * sums_at_)) +
                               Traffic::streaming(share(part, 8 * rows_)),
                    .run = [self, part](const Call& call) { self->collect(part, call); },
                    .trace = [self, part, sums_at](Trace& trace) { trace_bins(self->tiles_, part, sums_at, trace); },
                    .most_vectors = vectors_});
  }

 private:
  /// The parts share one layout, and each answers for an even share of its bytes.
  int64_t share(int part, int64_t bytes) const { return even_share(bytes, part, parts_).size(); }
  Range hot_share(int part) const { return even_share(hot_, part, parts_); }

  static bool is_single(const Call& call) { return call.panel.ldx == 1 && call.panel.ldy == 1; }
  static double* scratch(const Call& call, int64_t at) {
    return call.scratch + at * (is_single(call) ? 1 : kMostVectors);
  }
  Values values(const Call& call) const { return {tiles_.coder.coding(), tiles_.coder.table().data(), call.fetching}; }

  void scatter(int part, const Call& call) const {
    const double* x = call.product.x;
    const Range hot = hot_share(part);
    const auto copy = SPMVLAB_KERNEL_FOR(isa_, copy_rows_of_x);
    if (is_single(call)) {
      for (int64_t k = hot.begin; k < hot.end; ++k) call.scratch[hot_at_ + k] = x[tiles_.hot_columns[k]];
    } else {
      copy(x, call.panel, tiles_.hot_columns.data() + hot.begin, hot.size(), scratch(call, hot_at_ + hot.begin));
    }
    const int64_t width = 1 << tiles_.shift;
    for (int64_t b = tiles_.bands_of_part[part].begin; b < tiles_.bands_of_part[part].end; ++b) {
      const Entries& band = tiles_.bands[b];
      if (is_single(call)) {
        SPMVLAB_KERNEL_FOR(isa_, multiply_band)(band, values(call), x + b * width, width, call.scratch);
      } else if (band.vectors > 0) {
        // Rows of X that lie far apart would use only some of a cache's sets.
        double* near = scratch(call, sums_at_ + part * sums_words_);
        copy(x + b * width * call.panel.ldx, call.panel, nullptr, std::min(width, cols_ - b * width), near);
        SPMVLAB_KERNEL_FOR(isa_, multiply_band_panel)(band, values(call), near, call.scratch);
      }
      call.poll();
    }
  }

  void collect(int part, const Call& call) const {
    const Product p{call.product.alpha, scratch(call, hot_at_), call.product.beta, call.product.y};
    double* sums = scratch(call, sums_at_ + part * sums_words_);
    for (int64_t b = tiles_.bins_of_part[part].begin; b < tiles_.bins_of_part[part].end; ++b) {
      if (is_single(call)) {
        SPMVLAB_KERNEL_FOR(isa_, add_up_bin)(tiles_.bins[b], values(call), call.scratch, sums, p);
      } else {
        SPMVLAB_KERNEL_FOR(isa_, add_up_bin_panel)(tiles_.bins[b], values(call), call.scratch, sums, p, call.panel);
      }
      call.poll();
    }
  }

  void list(int part, const EntryVisitor& visit) const {
    for (int64_t b = tiles_.bands_of_part[part].begin; b < tiles_.bands_of_part[part].end; ++b)
      list_band(tiles_, b, visit);
    for (int64_t b = tiles_.bins_of_part[part].begin; b < tiles_.bins_of_part[part].end; ++b)
      list_hot(tiles_, tiles_.bins[b], visit);
  }

  Tiles tiles_;
  int64_t rows_;
  int64_t cols_;
  int64_t entries_;
  int64_t vectors_;
  int parts_;
  Isa isa_;
  // For each vector, the scratch memory holds the products, the hot entries of x, and each part's sums.
  int64_t hot_;
  int64_t hot_at_;
  int64_t sums_at_;
  int64_t sums_words_;
};

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  std::vector<Stage> stages;
  int64_t scratch_words = 0;
  for (const Range rows : split_by_entries(a, {0, a.rows}, spec.integer("slabs"))) {
    const auto slab = std::make_shared<Slab>(a, rows, spec, target);
    Stage scattering;
    Stage collecting;
    for (int part = 0; part < target.parts; ++part) {
      scattering.push_back(slab->scattering(part, stages.empty()));
      collecting.push_back(slab->collecting(part));
    }
    stages.push_back(std::move(scattering));
    stages.push_back(std::move(collecting));
    scratch_words = std::max(scratch_words, slab->scratch_words());
  }
  return {staged_operator(std::move(stages), scratch_words)};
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
           {"vectors",
            "of a block, that go through the stages side by side",
            "1",
            {"1", std::to_string(bins::kMostVectors)}},
           {"slabs", "of rows, that go through both stages in turn, and share their scratch memory", "1", {}, 1, 64}}),
      bins::build, "bins"};
}

}  // namespace spmvlab
