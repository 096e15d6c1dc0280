#include <fmt/core.h>

#include <cmath>
#include <map>

#include "analysis/report/figures.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kPanelsPerFigure = 4;
constexpr size_t kMostPanels = 24;
constexpr int kRowPixels = 21;
constexpr int kLinePixels = 17;
constexpr int kGapPixels = 30;

/// What all panels of a group share, so that they can be read across.
struct Scale {
  std::vector<std::string> series;  ///< from the top
  bool flops = true;                ///< false for an empty matrix, which has only times
  double limit = 0;
  int label_pixels = 0;

  explicit Scale(const Group& group) : series(group.all_series()), flops(group.timed[0]->gflops > 0.0) {
    for (const Record* record : group.timed) {
      const Interval interval = value(*record);
      // A very wide interval runs off the panel, or it would squeeze every median against the axis.
      limit = std::max(limit, 1.06 * std::min(interval.high, 1.5 * interval.middle));
    }
    for (const auto& name : series) label_pixels = std::max(label_pixels, text_width(characters(label_text(name))));
  }

  Interval value(const Record& record) const {
    const Interval time = seconds_of(record);
    return flops ? gflops_of(record) : Interval{time.low * 1e6, time.middle * 1e6, time.high * 1e6};
  }

  ptrdiff_t row(const Group& group, const Record& record) const {
    return std::ranges::find(series, group.series(record)) - series.begin();
  }

  /// At most five ticks, which fit the narrowest panel.
  double tick_step() const {
    const double power = std::pow(10, std::floor(std::log10(limit / 5)));
    for (const double step : {2, 5}) {
      if (step * power * 5 >= limit) return step * power;
    }
    return 10 * power;
  }
};

/// The layout, and the value on each axis that the rows do not show.
std::vector<std::string> panel_heading(const Group& group, const Record& record) {
  std::vector<std::string> lines = {marked_layout(record)};
  for (const Axis& axis : group.axes) {
    if (!axis.in_series) lines.push_back(axis.value(record));
  }
  return lines;
}

std::vector<Cases> panels_of(const Group& group) {
  const auto layouts = group.layouts();
  std::map<std::pair<std::vector<std::string>, ptrdiff_t>, Cases> sorted;
  for (const Record* record : group.timed) {
    const auto place = std::find(layouts.begin(), layouts.end(), Layout::of(*record)) - layouts.begin();
    const auto heading = panel_heading(group, *record);
    sorted[{{heading.begin() + 1, heading.end()}, place}].push_back(record);
  }
  std::vector<Cases> panels;
  panels.reserve(sorted.size());
  for (const auto& [key, cases] : sorted) panels.push_back(cases);
  return panels;
}

/// Keeps those with the fastest cases, in their order.
void thin_out(std::vector<Cases>& panels) {
  if (panels.size() <= kMostPanels) return;
  const auto best = [](const Cases& cases) { return std::pair(*cases[0]->seconds.median, cases[0]); };
  std::vector<Cases> ranked = panels;
  std::ranges::sort(ranked, {}, best);
  std::erase_if(panels, [&](const Cases& cases) { return best(cases) >= best(ranked[kMostPanels]); });
}

std::string panel_commands(const Group& group, const Cases& cases, const Scale& scale, Frame frame, Palette& palette) {
  std::string commands = frame.commands() + "unset grid\nset grid xtics back lt 1 lc rgb '#e8e8e8'\nunset ytics\n";
  int y = frame.figure_height;
  for (const std::string& line : panel_heading(group, *cases[0])) {
    commands += fmt::format("set label {} at {} center\n", quote(shorten(line, 22)),
                            frame.screen((frame.left + frame.right) / 2, y -= kLinePixels));
  }
  std::string bars;
  Plot plot;
  for (const Record* record : cases)
    bars += fmt::format("0 {0}\n{1} {0}\n\n", scale.row(group, *record), scale.value(*record).middle);
  plot.add("lines lw 7 lc rgb '#e0e0e0'", bars, "",
           "the bars of the panel " + join(panel_heading(group, *cases[0]), ", "));
  for (const Record* record : cases) {
    const auto [low, middle, high] = scale.value(*record);
    plot.add("xerrorbars lw 1.3 " + palette.marker(group.series(*record)),
             fmt::format("{} {} {} {}\n", middle, scale.row(group, *record), low, high), "", group.name(*record));
  }
  return commands + fmt::format("set xtics {:g}\n", scale.tick_step()) + plot.command() + "unset label\n";
}

}  // namespace

std::vector<Figure> comparison_figures(const Group& group, Palette& palette) {
  const Scale scale(group);
  auto panels = panels_of(group);
  const size_t all_panels = panels.size();
  thin_out(panels);
  const size_t figure_count = (panels.size() + kPanelsPerFigure - 1) / kPanelsPerFigure;
  const size_t across = (panels.size() + figure_count - 1) / figure_count;
  const int rows = static_cast<int>(scale.series.size());
  const int bottom = kBottomMargin;
  const int top = bottom + kRowPixels * rows + 6;
  const int height = top + kLinePixels * static_cast<int>(panel_heading(group, *group.timed[0]).size()) + 12;
  const int left = scale.label_pixels + 20;
  const int pitch = (kFigureWidth - left) / static_cast<int>(across);

  const std::string caption = "Kernels on each layout (ranks × threads): the median and its 95% interval.";
  std::vector<Figure> figures(figure_count, {caption, "", height, "kernel comparison"});
  for (size_t first = 0; first < panels.size(); first += across) {
    std::string& commands = figures[first / across].commands;
    commands = fmt::format("set multiplot\nset xrange [0:{:g}]\nset yrange [{}:-0.6]\nset xlabel '{}'\n", scale.limit,
                           rows - 0.4, scale.flops ? "speed (GFLOP/s)" : "time (µs)");
    for (int row = 0; row < rows; ++row) commands += row_label(scale.series[row], row);
    for (size_t panel = first; panel < std::min(first + across, panels.size()); ++panel) {
      const int x = left + pitch * static_cast<int>(panel - first);
      commands +=
          panel_commands(group, panels[panel], scale, {x, x + pitch - kGapPixels, bottom, top, height}, palette);
    }
    commands += "unset multiplot\n";
  }
  if (panels.size() < all_panels) {
    const std::string note =
        fmt::format(" Of {} panels, the {} with the fastest cases are drawn.", with_commas(all_panels), panels.size());
    for (Figure& figure : figures) figure.caption += note;
  }
  return figures;
}

}  // namespace spmvlab::report
