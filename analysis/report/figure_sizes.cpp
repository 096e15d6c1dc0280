// Figures across the groups of a family: over the number of vectors, or of items.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "analysis/models/traffic.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

/// The fastest case at each size, for each name, in order of first appearance. Late names get no line.
struct Lines {
  std::vector<std::string> names;
  std::map<size_t, std::map<int64_t, const Record*>> cases;

  /// The fastest must come first.
  void add(const std::string& name, int64_t size, const Record* record) {
    if (const size_t index = add_once(names, name); index < kMostSeries) cases[index].emplace(size, record);
  }
};

struct Panel {
  std::string label;
  bool logarithmic;
  Measured (*value)(const Record&);
  Plot plot = {};
  std::set<double> values = {};

  std::string row(double x, Measured y) {
    if (!(y > 0.0)) return "";
    values.insert(*y);
    return fmt::format("{} {}\n", x, *y);
  }

  std::string y_axis() const {
    if (logarithmic) return log_axis("y", *values.begin() / 1.3, *values.rbegin() * 1.3);
    return fmt::format("unset logscale y\nset ytics autofreq\nset yrange [0:{:g}]\n", 1.08 * *values.rbegin());
  }
};

/// Two panels on the same x axis, with one legend. `sizes` and `legend` hold what the panels already show.
Figure side_by_side(const Lines& lines, std::array<Panel, 2> panels, const char* x_label, std::set<int64_t> sizes,
                    Plot legend, Palette& palette) {
  for (const auto& [index, cases] : lines.cases) {
    const std::string style = "linespoints lw 1.3 " + palette.marker(lines.names[index]);
    legend.add_key(style, label_text(lines.names[index]));
    for (Panel& panel : panels) {
      std::string rows;
      for (const auto& [size, record] : cases) {
        sizes.insert(size);
        rows += panel.row(static_cast<double>(size), panel.value(*record));
      }
      panel.plot.add(style, rows, "", lines.names[index]);
    }
  }
  const int height = std::max(380, legend.legend_height());
  const Frame both{kLeftMargin + 10, kFigureWidth - legend.legend_width(), kBottomMargin, height - 10, height};
  const int width = (both.right - 2 * both.left) / 2;
  std::string commands = fmt::format("set multiplot\n{}set xlabel '{}'\n", count_axis(sizes), x_label);
  for (int left = both.left; const Panel& panel : panels) {
    if (panel.plot.empty()) continue;
    commands +=
        fmt::format("{}{}set ylabel '{}'\n{}", Frame{left, left + width, both.bottom, both.top, height}.commands(),
                    panel.y_axis(), panel.label, panel.plot.command());
    left = both.right - width;
  }
  return {"", commands + both.legend_alone(legend) + "unset multiplot\n", height};
}

}  // namespace

Figure vectors_figure(Family family, const Record& leader, Palette& palette) {
  if (!(leader.gflops > 0.0 && leader.matrix.nnz > 0))
    return Figure::left_out("No figure over k: the matrix has no entries.");
  std::set<std::string> orderings;
  for (const Group& group : family) {
    for (const Record* record : group.timed) orderings.insert(record->ordering);
  }
  Lines lines;
  for (const Group& group : std::views::reverse(family)) {
    for (const Record* record : group.timed) {
      if (Layout::of(*record) != Layout::of(leader) || record->cores != leader.cores) continue;
      lines.add(record->kernel + (orderings.size() > 1 ? ", " + record->ordering : ""), record->vectors, record);
    }
  }

  Panel intensity{"arithmetic intensity (flop/byte)", true,
                  [](const Record& record) { return record.intensity.format; }};
  ProductSize product = *product_size(leader);
  std::string curve;
  constexpr int kSteps = 24;
  for (int step = 0; step <= kSteps; ++step) {
    product.vectors = std::pow(std::max(leader.vectors, 2), 1.0 * step / kSteps);
    curve += intensity.row(product.vectors, 1 / (kWordBytes * *product.mu_min()));
  }
  constexpr const char* kCurveStyle = "lines lw 4 lc rgb '#bbbbbb'";
  intensity.plot.add(kCurveStyle, curve, "", "μ_min");
  Plot legend;
  legend.add_key(kCurveStyle, "μ_min");
  const Panel speed{"speed (GFLOP/s)", false, [](const Record& record) { return record.gflops; }};

  Figure figure = side_by_side(lines, {intensity, speed}, "vectors (k)", {1, 2}, legend, palette);
  figure.caption = fmt::format(
      "Each kernel's fastest case on {}, over k. The grey curve is the intensity at μ_min: nnz + k·(m + n) words for "
      "2k·nnz flops. A kernel that reads A once follows it, and one that reads A for each vector stays level. "
      "Intensities are by the format's bytes; a kernel whose traffic is unknown has only a speed.",
      marked_layout(leader));
  figure.caption += shown_of(kMostSeries, lines.names.size(), "kernels: the fastest at the largest k");
  figure.name = "intensity and speed over k";
  return figure;
}

Figure shuffle_figure(Family family) {
  Group all;
  for (const Group& group : family) all.timed.insert(all.timed.end(), group.timed.begin(), group.timed.end());
  const auto layouts = all.layouts();
  const auto drawn = evenly_spaced(layouts, kMostSeries);
  Lines lines;
  for (const Group& group : std::views::reverse(family)) {
    for (const Layout layout : group.layouts()) {
      if (!std::ranges::contains(drawn, layout)) continue;
      const Record* fastest = *std::ranges::find(group.timed, layout, [](auto* r) { return Layout::of(*r); });
      if (group.matrix.rows > 0) lines.add(marked_layout(*fastest), group.matrix.rows, fastest);
    }
  }
  if (lines.names.empty()) return Figure::left_out("No figure: there are no items.");
  const Panel time{"time (ms)", true, [](const Record& record) -> Measured { return 1e3 * *record.seconds.median; }};
  const Panel rate{"million items a second", false, million_items_a_second};
  Palette palette;
  Figure figure = side_by_side(lines, {time, rate}, "items", {}, {}, palette);
  figure.caption =
      "One shuffle, with a line for each layout (ranks × threads). Where time grows linearly, the line on the right is "
      "level." +
      shown_of(drawn.size(), layouts.size(), "layouts, at even steps");
  figure.name = "time over items";
  return figure;
}

}  // namespace spmvlab::report
