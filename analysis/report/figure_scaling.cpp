#include <fmt/core.h>

#include "analysis/report/figures.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kMostColumns = 24;
constexpr size_t kMostPoints = 240;  // in a panel

/// Layouts are categories, since 1×2 and 2×1 would share a place on an axis of cores.
struct Column {
  Layout layout;
  Cases cases;  ///< the fastest of each series, where it has a speed-up
};

std::vector<Column> columns_of(const Group& group) {
  std::vector<Column> columns;
  for (const Layout layout : group.layouts()) {
    Column column{layout, {}};
    std::vector<std::string> seen;
    for (const Record* record : group.timed) {
      if (layout.cores() == 1 || Layout::of(*record) != layout || !speed_up(group, *record)) continue;
      if (add_once(seen, group.series(*record)) == column.cases.size()) column.cases.push_back(record);
    }
    if (!column.cases.empty()) columns.push_back(column);
  }
  return columns;
}

Group with_only(Group group, const std::vector<Column>& columns) {
  std::set<const Record*> kept;
  for (const Column& column : columns) kept.insert(column.cases.begin(), column.cases.end());
  std::erase_if(group.timed, [&](const Record* record) { return !kept.contains(record); });
  return group;
}

constexpr const char* kIdealStyle = "lines lw 1.5 lc rgb '#777777'";

struct Panel {
  Plot plot;
  Plot legend;  ///< drawn on its own, since it may be taller than a panel
  double highest = 0;
  bool by_capability = false;
};

Panel make_panel(const Group& group, const std::vector<Column>& columns, const std::vector<std::string>& series,
                 Palette& palette, bool efficiency) {
  Panel panel;
  std::vector<std::string> ideals;
  std::vector<std::string> points(series.size());
  for (size_t x = 0; x < columns.size(); ++x) {
    for (const Record* record : columns[x].cases) {
      const size_t k = std::find(series.begin(), series.end(), group.series(*record)) - series.begin();
      if (k == series.size()) continue;
      const double place = x + 0.8 * ((k + 0.5) / series.size() - 0.5);
      const double gain = *speed_up(group, *record);
      const auto [most, by_capability] = ideal_speed_up(*record, *serial_reference(group, *record));
      const double unit = efficiency ? 100 / most : 1;
      // On unlike cores each case has an ideal of its own.
      const double centre = by_capability ? place : x;
      const double reach = by_capability ? 0.4 / series.size() : 0.42;
      add_once(ideals, fmt::format("{0} {2}\n{1} {2}\n\n", centre - reach, centre + reach, unit * most));
      points[k] += fmt::format("{} {}\n", place, unit * gain);
      panel.highest = std::max({panel.highest, unit * gain, unit * most});
      panel.by_capability |= by_capability;
    }
  }
  panel.plot.add(kIdealStyle, join(ideals, ""), "", "ideal");
  panel.legend.add_key(kIdealStyle, "ideal");
  for (size_t k = 0; k < series.size(); ++k) {
    if (points[k].empty()) continue;
    const std::string style = "points lw 1.3 " + palette.marker(series[k]);
    panel.plot.add(style, points[k], "", series[k]);
    panel.legend.add_key(style, label_text(series[k]));
  }
  return panel;
}

}  // namespace

Figure scaling_figure(const Group& group, Palette& palette) {
  if (group.layouts().size() == 1) return Figure::left_out("No speed-up figure: only one layout was timed.");
  auto columns = columns_of(group);
  if (columns.empty())
    return Figure::left_out("No speed-up figure: no kernel was timed both on 1×1 and on another layout.");

  const size_t layouts = columns.size();
  columns = evenly_spaced(columns, kMostColumns);
  const Selection drawn =
      fastest_series(with_only(group, columns), std::min(kMostSeries, kMostPoints / columns.size()));
  const auto series = drawn.group.all_series();

  const Panel gain = make_panel(group, columns, series, palette, false);
  const Panel efficiency = make_panel(group, columns, series, palette, true);
  // One above the other, so that many layouts and kernels have the whole width.
  const int height = std::max(420, gain.legend.legend_height());
  const int right =
      std::min(kFigureWidth - gain.legend.legend_width(), kLeftMargin + 330 * static_cast<int>(columns.size()));
  const bool crowded = (right - kLeftMargin) / columns.size() < 50;
  const int bottom = kBottomMargin + (crowded ? 30 : 0);
  const int middle = (height + bottom) / 2;
  const Frame upper{kLeftMargin, right, middle + 6, height - 10, height};
  const Frame lower{kLeftMargin, right, bottom, middle - 16, height};

  std::vector<std::string> ticks;
  ticks.reserve(columns.size());
  std::string commands;
  for (const Column& column : columns) {
    commands +=
        data_note(fmt::format("x = {} is the middle of layout {}", ticks.size(), marked_layout(*column.cases[0])));
    ticks.push_back(fmt::format("'{}' {}", marked_layout(*column.cases[0]), ticks.size()));
  }
  const auto panel_commands = [](const Panel& panel, const char* label) {
    return fmt::format("set grid noxtics\nset yrange [0:{:g}]\nset ylabel '{}'\n{}", 1.1 * panel.highest, label,
                       panel.plot.command());
  };
  commands += fmt::format("set multiplot\nset xrange [-0.5:{}]\n", columns.size() - 0.5);
  commands += upper.commands() + "unset xtics\n" + panel_commands(gain, "speed-up (T₁ / T)");
  commands += lower.commands() + fmt::format("set xtics nomirror out ({}) {}\nset xlabel 'layout (ranks × threads)'\n",
                                             join(ticks, ", "), crowded ? "rotate by 90 right" : "");
  commands += panel_commands(efficiency, "efficiency (%)");
  const Frame both{kLeftMargin, right, kBottomMargin, height - 10, height};
  commands += both.legend_alone(gain.legend) + "unset multiplot\n";

  std::string caption =
      "Speed-up over the same kernel on 1×1, and parallel efficiency: the speed-up over ranks × threads.";
  if (gain.by_capability) caption += kCapabilityNote;
  if (group.orderings().size() > 1) caption += " Each ordering is taken against itself.";
  if (!std::ranges::all_of(group.axes, &Axis::in_series))
    caption += " Each point is the kernel's fastest case on that layout.";
  caption += shown_of(columns.size(), layouts, "layouts, at even steps") + drawn.note;
  return {caption, commands, height, "speed-up and efficiency"};
}

}  // namespace spmvlab::report
