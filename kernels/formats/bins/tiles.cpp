#include "kernels/formats/bins/tiles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/core/parts.hpp"

namespace spmvlab::bins {
namespace {

/// These stay in the second-level cache.
constexpr int kMostHot = 1 << 15;
/// A hot tile is sorted into runs of this many columns. In row order, a long row's additions would wait for each other.
constexpr int kHotRun = 64;

/// The smallest tiles, from what a first-level cache holds, in which padding stays under a sixth.
int fitting_shift(int64_t rows, int64_t cols, double entries) {
  constexpr double kTileEntries = 24;
  const double density = (entries + 1) / static_cast<double>((rows + 1) * (cols + 1));
  return std::clamp(static_cast<int>(std::ceil(std::log2(kTileEntries / density) / 2)), 11, kLargestShift);
}

}  // namespace

Tiles::Tiles(const CsrView& a, Range all_rows, int given_shift, bool use_hot_band, const Target& target) {
  const Range entries{a.start[all_rows.begin], a.start[all_rows.end]};
  const double hot_share = use_hot_band ? find_hot_columns(a, entries) : 0;
  const double cold_entries = (1 - hot_share) * static_cast<double>(entries.size());
  shift = given_shift > 0 ? given_shift : fitting_shift(all_rows.size(), a.cols, cold_entries);
  bands.resize(ceil_div(a.cols, 1 << shift) + 1);
  for (const Range rows : split_by_entries(a, all_rows, target.parts, target.weights)) {
    const int64_t first_bin = std::ssize(bins);
    for (int64_t first = rows.begin; first < rows.end; first += 1 << shift)
      bins.push_back({{first, std::min(first + (1 << shift), rows.end)}});
    bins_of_part.push_back({first_bin, std::ssize(bins)});
  }
  const int64_t tiles = (std::ssize(bins) + 1) * std::ssize(bands);
  if (tiles > entries.size() + (1 << 20))
    throw Unsuitable("there would be more tiles than entries: " + std::to_string(tiles));
  if (entries.size() / kLanes + tiles > UINT32_MAX) throw Unsuitable("too many entries for 32-bit destinations");
  tiles_ = Buffer<uint32_t>(tiles, 0);
  coder.survey(a.val + entries.begin, entries.size());
  count(a);
  lay_out(target.weights.empty() ? std::vector<double>(target.parts, 1) : target.weights);
  for_each_part(target.parts, [&](int part) { touch_bands(part); });
  for_each_part(target.parts, [&](int part) { fill(a, bins_of_part[part]); });
  tiles_ = {};
  heat_ = {};
}

/// Returns about what share of the entries they hold; if that is small, there are none.
double Tiles::find_hot_columns(const CsrView& a, Range entries) {
  constexpr int kLeastHits = 3;
  const int64_t stride = std::clamp<int64_t>(entries.size() >> 22, 1, 15) | 1;
  std::vector<uint32_t> hits(a.cols);
  for (int64_t k = entries.begin; k < entries.end; k += stride) ++hits[a.col[k]];
  for (int32_t col = 0; col < a.cols; ++col)
    if (hits[col] >= kLeastHits) hot_columns.push_back(col);
  const auto hotter = [&](int32_t i, int32_t j) { return std::pair(hits[j], i) < std::pair(hits[i], j); };
  const auto last = hot_columns.begin() + std::min<int64_t>(kMostHot, std::ssize(hot_columns));
  std::nth_element(hot_columns.begin(), last, hot_columns.end(), hotter);
  hot_columns.erase(last, hot_columns.end());
  std::ranges::sort(hot_columns, hotter);

  double share = 0;
  for (const int32_t col : hot_columns)
    share += static_cast<double>(hits[col] * stride) / static_cast<double>(entries.size());
  if (share < 0.2) hot_columns.clear();
  hot_columns.shrink_to_fit();
  if (hot_columns.empty()) return 0;
  heat_ = Buffer<uint16_t>(a.cols, 0);
  for (size_t k = 0; k < hot_columns.size(); ++k) heat_[hot_columns[k]] = k + 1;
  return std::min(share, 1.0);
}

void Tiles::count(const CsrView& a) {
  for_each_part(static_cast<int>(bins_of_part.size()), [&](int part) {
    for (int64_t bin = bins_of_part[part].begin; bin < bins_of_part[part].end; ++bin) {
      uint32_t* tiles = tiles_of(bin);
      uint32_t hot = 0;
      for (int64_t k = a.start[bins[bin].rows.begin]; k < a.start[bins[bin].rows.end]; ++k) {
        const bool is_hot = heat(a.col[k]) > 0;
        tiles[a.col[k] >> shift] += !is_hot;
        hot += is_hot;
      }
      tiles[hot_band()] = hot;
      for (size_t band = 0; band < bands.size(); ++band) tiles[band] = ceil_div(tiles[band], kLanes);
    }
  });
}

Entries Tiles::entries_at(int64_t first, int64_t vectors) const {
  return {vectors, column.data() + first * kLanes, values.data() + first * vector_bytes(coder.coding()),
          first < destination.size() ? destination.data() + first : nullptr};
}

void Tiles::lay_out(const std::vector<double>& weights) {
  const int64_t end = std::ssize(bins);
  for (int64_t bin = 0, products = 0; bin < end; ++bin) {
    const int64_t own = std::accumulate(tiles_of(bin), tiles_of(bin) + hot_band(), int64_t{0});
    bins[bin].products = {products, products + own};
    products += own;
    for (size_t band = 0; band < bands.size(); ++band) bands[band].vectors += tiles_of(bin)[band];
  }
  std::vector<uint32_t> next(bands.size() + 1);
  for (size_t band = 0; band < bands.size(); ++band) next[band + 1] = next[band] + bands[band].vectors;
  const int64_t cold = next[hot_band()];
  column = Buffer<uint16_t>(int64_t{next.back()} * kLanes);
  values = Buffer<std::byte>(int64_t{next.back()} * vector_bytes(coder.coding()));
  row = Buffer<uint16_t>(column.size());
  destination = Buffer<uint32_t>(cold);

  bands_of_part.resize(weights.size());
  const std::vector<int64_t> edges = weighted_edges(cold + 1, weights);
  for (int64_t band = 0; band < hot_band(); ++band) {
    bands[band] = entries_at(next[band], bands[band].vectors);
    Range& share =
        bands_of_part[std::ranges::upper_bound(edges, next[band] + bands[band].vectors / 2) - edges.begin() - 1];
    share = {share.size() == 0 ? band : share.begin, band + 1};
  }
  for (int64_t bin = 0; bin <= end; ++bin) {
    if (bin < end) {
      bins[bin].hot = entries_at(next[hot_band()], tiles_of(bin)[hot_band()]);
      bins[bin].row = row.data() + (bins[bin].products.begin + next[hot_band()] - cold) * kLanes;
    }
    for (size_t band = 0; band < bands.size(); ++band) next[band] += std::exchange(tiles_of(bin)[band], next[band]);
  }
}

/// The thread that reads a band must touch it first, since the one that fills it is another.
void Tiles::touch_bands(int part) {
  const auto touch = [&](auto& buffer, int64_t each) {
    const int64_t end = tiles_of(0)[bands_of_part[part].end] * each;
    for (int64_t k = tiles_of(0)[bands_of_part[part].begin] * each; k < end; k += 4096 / sizeof(buffer[0]))
      buffer[k] = {};
  };
  touch(column, kLanes);
  touch(values, vector_bytes(coder.coding()));
  touch(destination, 1);
}

/// A bin's entries are sorted into tiles in cache, and then go to their bands as whole vectors.
void Tiles::fill(const CsrView& a, Range own_bins) {
  const int64_t hot_runs = ceil_div(std::ssize(hot_columns), kHotRun);
  std::vector<int64_t> next(hot_band() + hot_runs + 1);
  std::vector<uint16_t> heats;
  std::vector<uint16_t> columns;
  std::vector<double> sorted;
  for (int64_t b = own_bins.begin; b < own_bins.end; ++b) {
    const Bin& bin = bins[b];
    const auto vectors_in = [&](int64_t band) -> int64_t { return tiles_of(b + 1)[band] - tiles_of(b)[band]; };
    const int64_t first = a.start[bin.rows.begin];
    heats.resize(a.start[bin.rows.end] - first);
    std::ranges::fill(next, 0);
    for (size_t k = 0; k < heats.size(); ++k) heats[k] = heat(a.col[first + k]);
    for (const uint16_t place : heats) next[hot_band() + ceil_div(place, kHotRun)] += place > 0;
    for (int64_t band = 0; band < hot_band(); ++band) next[band + 1] = vectors_in(band) * kLanes;
    std::partial_sum(next.begin(), next.end(), next.begin());

    const int64_t size = (bin.products.size() + bin.hot.vectors) * kLanes;
    columns.assign(size, 0);
    sorted.assign(size, kPadding);
    uint16_t* rows = row.data() + (bin.row - row.data());
    std::fill_n(rows, size, bin.rows.size());
    for (int64_t i = bin.rows.begin; i < bin.rows.end; ++i) {
      for (int64_t k = a.start[i]; k < a.start[i + 1]; ++k) {
        const int place = heats[k - first] - 1;
        const int64_t to = next[place < 0 ? a.col[k] >> shift : hot_band() + place / kHotRun]++;
        rows[to] = i - bin.rows.begin;
        columns[to] = place < 0 ? a.col[k] & ((1 << shift) - 1) : place;
        sorted[to] = stored_value(a.val[k]);
      }
    }
    for (int64_t band = 0, from = 0; band <= hot_band(); from += vectors_in(band++)) {
      const int64_t to = tiles_of(b)[band];
      const int64_t vectors = vectors_in(band);
      if (vectors == 0) continue;
      std::copy_n(&columns[from * kLanes], vectors * kLanes, &column[to * kLanes]);
      coder.encode(&sorted[from * kLanes], vectors, &values[to * vector_bytes(coder.coding())]);
      if (band < hot_band()) std::iota(&destination[to], destination.data() + to + vectors, bin.products.begin + from);
    }
  }
}

}  // namespace spmvlab::bins
