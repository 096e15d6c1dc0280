#include <fmt/core.h>

#include "analysis/report/ladder.hpp"
#include "analysis/report/plot.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kMostBars = 20;
constexpr int kRowHeight = 25;
constexpr double kLongestBar = 4;  // times the median one, so that a format full of padding does not flatten the rest

// Neighbours differ in lightness too, and all are light enough for black marks.
constexpr std::array<const char*, kFormatParts.size()> kPartColours = {"#3a8fc7", "#a9d8f5", "#E69F00",
                                                                       "#2fb592", "#F0E442", "#CC79A7"};

struct Bar {
  std::string name;
  Ladder ladder;
  std::string levels;

  double stack() const { return ladder.format.value_or(0) + std::max(0.0, ladder.reloads.value_or(0)); }
  double reach() const { return std::max({stack(), ladder.simulated.value_or(0), ladder.measured.value_or(0)}); }
};

/// The legend is drawn on its own, since it is taller than a few bars.
struct Chart {
  Plot plot, legend;

  void add(const std::string& style, const std::string& rows, const char* title) {
    plot.add(style, rows);
    if (!rows.empty()) legend.add_key(style, title);
  }
};

std::vector<Bar> bars_of(const Group& group) {
  std::vector<Bar> bars;
  for (const Record* record : group.timed) {
    const Text held = holding_level(*record);
    const Text& binds = record->roofline.level;
    Bar bar{record->kernel, ladder_of(*record),
            label_text(scoped(held.value_or(""), held && binds && binds != held ? *binds + " binds" : ""))};
    // What memory moves is no rung of a ladder that stands in a cache.
    if (held && held != "memory") bar.ladder.measured.reset();
    if (Layout::of(*record) != Layout::of(*group.timed[0]) || !(bar.reach() > 0)) continue;
    for (const std::string& value : group.setting(*record)) bar.name += value.empty() ? "" : ", " + value;
    bars.push_back(std::move(bar));
  }
  return bars;
}

double axis_end(const std::vector<Bar>& bars) {
  std::vector<double> reaches;
  reaches.reserve(bars.size());
  for (const Bar& bar : bars) reaches.push_back(bar.reach());
  std::ranges::sort(reaches);
  const double least = bars[0].ladder.least.value_or(0);
  const double most = kLongestBar * std::max(least, reaches[reaches.size() / 2]);
  std::erase_if(reaches, [&](double reach) { return reach > most; });
  return 1.05 * std::max(least, reaches.back());
}

void add_stacks(Chart& chart, const std::vector<Bar>& bars, double end) {
  std::vector<double> filled(bars.size());
  const auto add_layer = [&](const char* title, const char* colour, const auto& length) {
    std::string boxes;
    for (size_t row = 0; row < bars.size(); ++row) {
      const double left = filled[row];
      filled[row] = std::min(end, left + std::max(0.0, length(bars[row].ladder).value_or(0)));
      if (filled[row] > left)
        boxes += fmt::format("{1:g} {0} {1:g} {2:g} {3:g} {4:g}\n", row, left, filled[row], row - 0.36, row + 0.36);
    }
    chart.add(fmt::format("boxxyerror fs solid noborder lc rgb '{}'", colour), boxes, title);
  };
  for (size_t part = 0; part < kFormatParts.size(); ++part) {
    add_layer(kFormatParts[part], kPartColours[part], [&](const Ladder& ladder) { return ladder.parts[part]; });
  }
  add_layer("format, not split", "#cccccc",
            [](const Ladder& ladder) { return ladder.parts[0] ? Measured() : ladder.format; });
  add_layer("reloads of x", "#e8692c", [](const Ladder& ladder) { return ladder.reloads; });
}

void add_rungs(Chart& chart, const std::vector<Bar>& bars, double end) {
  if (const Measured least = bars[0].ladder.least) {
    chart.add("lines lw 1.3 dt (5,4) lc rgb '#000000'",
              fmt::format("{0:g} -0.6\n{0:g} {1}\n", *least, bars.size() - 0.4), "μ_min (model)");
  }
  const auto add_marks = [&](const char* title, const char* shape, Measured Ladder::* rung) {
    std::string points;
    for (size_t row = 0; row < bars.size(); ++row) {
      if (const Measured x = bars[row].ladder.*rung; x && *x < end) points += fmt::format("{:g} {}\n", *x, row);
    }
    chart.add(fmt::format("points {} lw 1.5 lc rgb '#000000'", shape), points, title);
  };
  add_marks("format (counted)", "pt 1 ps 1.3", &Ladder::format);
  add_marks("simulated", "pt 12 ps 1.4", &Ladder::simulated);
  add_marks("measured", "pt 7 ps 0.7", &Ladder::measured);
}

}  // namespace

Figure ladder_figure(const Group& group) {
  std::vector<Bar> bars = bars_of(group);
  if (bars.empty()) return Figure::left_out("No ladder figure: no case on the fastest layout has a known traffic.");
  std::string caption = fmt::format("Traffic on {}, fastest case first", marked_layout(*group.timed[0]));
  if (bars.size() > kMostBars) {
    caption += fmt::format(": {} of {} cases, and the table has them all", kMostBars, bars.size());
    bars.resize(kMostBars);
  }
  caption +=
      ". A bar is what the format moves, and then any simulated reloads of x, from the level that holds the working "
      "set (on the right). Where another level binds, the table has its traffic.";

  const double end = axis_end(bars);
  Chart chart;
  add_stacks(chart, bars, end);
  add_rungs(chart, bars, end);
  std::string labels;
  size_t longest = 0;
  size_t longest_levels = 0;
  for (size_t row = 0; row < bars.size(); ++row) {
    const Bar& bar = bars[row];
    longest = std::max(longest, characters(label_text(bar.name)));
    longest_levels = std::max(longest_levels, characters(bar.levels));
    labels += row_label(bar.name, row);
    labels +=
        fmt::format("set label {} at graph 1, first {} left offset 0.7,0 tc rgb '#555555'\n", quote(bar.levels), row);
    if (bar.reach() < end) continue;
    labels +=
        fmt::format("set label 'to {} →' at graph 1, first {} right front offset -0.5,0\n", number(bar.reach()), row);
  }
  if (std::ranges::any_of(bars, [&](const Bar& bar) { return bar.reach() >= end; })) {
    caption += " An arrow marks a case that runs off the axis.";
  }

  const int rows_height = kRowHeight * static_cast<int>(bars.size()) + 15;
  const int height = std::max(rows_height + kBottomMargin + 10, chart.legend.legend_height() - kBottomMargin);
  const int right = kFigureWidth - chart.legend.legend_width();
  const Frame frame{text_width(longest) + 25, right - text_width(longest_levels) - 20, height - 10 - rows_height,
                    height - 10, height};
  const Frame whole{frame.left, right, 1, frame.top, height};
  return {caption,
          fmt::format("set multiplot\n{}set grid noytics\nunset ytics\nset xrange [0:{:g}]\nset yrange [{}:-0.6]\n"
                      "set xlabel 'traffic (bytes for each entry)'\n{}{}{}unset multiplot\n",
                      frame.commands(), end, bars.size() - 0.4, labels, chart.plot.command(),
                      whole.legend_alone(chart.legend)),
          height};
}

}  // namespace spmvlab::report
