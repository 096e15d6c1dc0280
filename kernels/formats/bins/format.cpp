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

Prepared build(const CsrView& a, const Spec& spec, const Target& target) {
  const auto tiles =
      std::make_shared<Tiles>(a, static_cast<int>(spec.integer("tile")), spec.text("hot") == "yes", target);
  const Coding coding = tiles->coder.coding();
  const auto values = [=](const Call& call) { return Values{coding, tiles->coder.table().data(), call.fetching}; };
  const auto multiply = SPMVLAB_KERNEL_FOR(target.isa, multiply_band);
  const auto add_up = SPMVLAB_KERNEL_FOR(target.isa, add_up_bin);

  // The scratch memory holds the products, the hot entries of x, and each part's sums.
  const int64_t hot = std::ssize(tiles->hot_columns);
  const int64_t hot_at = tiles->destination.size() * kLanes;
  const int64_t sums_at = hot_at + round_up(hot, kLanes);
  const int64_t sums_words = round_up(1 << tiles->shift, kLanes) + kLanes;

  const int64_t padding = (tiles->column.size() - a.nnz()) * vector_bytes(coding) / kLanes;
  ValueArrays arrays;
  if (coding == Coding::full)
    arrays = std::vector{std::span(reinterpret_cast<double*>(tiles->values.data()), tiles->column.size())};

  std::vector<Stage> stages(2);
  for (int part = 0; part < target.parts; ++part) {
    const Range hot_share = even_share(hot, part, target.parts);
    const auto scatter = [=](const Call& call) {
      const double* x = call.product.x;
      for (int64_t k = hot_share.begin; k < hot_share.end; ++k) call.scratch[hot_at + k] = x[tiles->hot_columns[k]];
      for (int64_t b = tiles->bands_of_part[part].begin; b < tiles->bands_of_part[part].end; ++b) {
        multiply(tiles->bands[b], values(call), x + (b << tiles->shift), 1 << tiles->shift, call.scratch);
        call.poll();
      }
    };
    const auto collect = [=](const Call& call) {
      const Product p{call.product.alpha, call.scratch + hot_at, call.product.beta, call.product.y};
      for (int64_t b = tiles->bins_of_part[part].begin; b < tiles->bins_of_part[part].end; ++b) {
        add_up(tiles->bins[b], values(call), call.scratch, call.scratch + sums_at + part * sums_words, p);
        call.poll();
      }
    };
    const auto list = [=](const EntryVisitor& visit) {
      for (int64_t b = tiles->bands_of_part[part].begin; b < tiles->bands_of_part[part].end; ++b)
        list_band(*tiles, b, visit);
      for (int64_t b = tiles->bins_of_part[part].begin; b < tiles->bins_of_part[part].end; ++b)
        list_hot(*tiles, tiles->bins[b], visit);
    };
    // The parts share one layout, and each answers for an even share. Products are written in one stage and read in the
    // next.
    const auto share = [&](int64_t bytes) { return even_share(bytes, part, target.parts).size(); };
    const Traffic sent = Traffic::indices(share(tiles->column.bytes() + tiles->destination.bytes() + 4 * hot)) +
                         Traffic::values(share(tiles->values.bytes()), share(padding)) +
                         Traffic::streaming(share(8 * sums_at));
    const Traffic summed = Traffic::indices(share(tiles->row.bytes())) + Traffic{share(8 * sums_at)} +
                           Traffic::streaming(share(8 * a.rows));
    stages[0].push_back(part_of({sent, scatter, [=](Trace& trace) { trace_bands(*tiles, part, hot_share, trace); },
                                 std::exchange(arrays, ValueArrays(std::in_place)), list}));
    stages[1].push_back(
        part_of({summed, collect, [=](Trace& trace) { trace_bins(*tiles, part, hot + part * sums_words, trace); }}));
  }
  return {staged_operator(std::move(stages), sums_at + target.parts * sums_words)};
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
            {"yes", "no"}}}),
      bins::build, "bins"};
}

}  // namespace spmvlab
