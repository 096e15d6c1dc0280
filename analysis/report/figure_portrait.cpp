#include <fmt/core.h>

#include <cmath>

#include "analysis/report/figures.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/range.hpp"

namespace spmvlab::report {
namespace {

constexpr int kSide = 192;  // three pixels to a cell of the finest grid
constexpr int kPitch = kSide + 24;
constexpr int kTop = kBottomMargin + kSide;
constexpr int kHeight = kTop + 30;
constexpr size_t kMostPictures = 3;
constexpr int64_t kLongestOnLinearAxis = 100;

bool has_picture(const Record& record) {
  const Record::Portrait& p = record.portrait;
  return p.grid_rows > 0 && p.grid_cols > 0 && p.grid_rows <= record.matrix.rows && p.grid_cols <= record.matrix.cols &&
         std::ssize(p.cells) == int64_t{p.grid_rows} * p.grid_cols;
}

/// The share of a cell's positions that hold an entry. On a small matrix, cells differ much in size.
double density(const Record& record, int row, int col) {
  const auto extent = [](int64_t size, int cell, int cells) {
    return static_cast<double>(ceil_div(size * (cell + 1), cells) - ceil_div(size * cell, cells));
  };
  const Record::Portrait& p = record.portrait;
  return static_cast<double>(p.cells[int64_t{row} * p.grid_cols + col]) / extent(record.matrix.rows, row, p.grid_rows) /
         extent(record.matrix.cols, col, p.grid_cols);
}

std::string picture_commands(const Record& record, int left, std::set<double>& shades) {
  const Record::Portrait& p = record.portrait;
  // gnuplot draws no image that is one pixel wide or high.
  const int rows = std::max(p.grid_rows, 2);
  const int cols = std::max(p.grid_cols, 2);
  std::string pixels;
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      const double share = density(record, row % p.grid_rows, col % p.grid_cols);
      pixels += fmt::format("{} {} {}\n", col, row,
                            share > 0 ? fmt::format("{:g}", *shades.insert(std::log10(share)).first) : "NaN");
    }
  }
  Plot plot;
  plot.add("image", pixels, "",
           order_name(record.ordering, true) + ": a cell's column, its row, and log10 of its share of entries");
  const double aspect = std::clamp(1.0 * record.matrix.cols / record.matrix.rows, 0.25, 4.0);
  const Frame frame{left, left + static_cast<int>(kSide * std::min(1.0, aspect)),
                    kTop - static_cast<int>(kSide / std::max(1.0, aspect)), kTop, kHeight};
  return fmt::format(
      "{}unset grid\nunset tics\nset border 15 back lc rgb '#bbbbbb'\nset xrange [-0.5:{}]\nset yrange [{}:-0.5]\n"
      "set label {} at {} left\n{}unset label\n",
      frame.commands(), cols - 0.5, rows - 0.5, quote(shorten(order_name(record.ordering, true), 24)),
      frame.screen(left, kTop + 14), plot.command());
}

/// A class of the histogram that has rows: those with from `first` up to, but not including, `end` entries.
struct Bar {
  int64_t first, end;
  double rows_a_length;
};

std::vector<Bar> bars_of(const Record::Portrait& p) {
  std::vector<Bar> bars;
  for (size_t i = 0; i < std::min(p.lengths.size(), p.rows_of_length.size()); ++i) {
    const int64_t first = p.lengths[i];
    const int64_t end = i + 1 < p.lengths.size() ? p.lengths[i + 1] : first + 1;
    if (p.rows_of_length[i] > 0 && first >= 0 && end > first)
      bars.push_back({first, end, 1.0 * p.rows_of_length[i] / (end - first)});
  }
  return bars;
}

/// A length lies at length + 1, which gives empty rows a place on a logarithmic axis.
std::string length_axis(int64_t end) {
  const bool linear = end <= kLongestOnLinearAxis;
  const int64_t step = end <= 8 ? 1 : 5 * ceil_div(end, 40);
  const int64_t factor = end <= 100'000 ? 10 : 100;
  std::vector<std::string> ticks;
  for (int64_t length = 0; length <= end; length = linear ? length + step : std::max<int64_t>(1, factor * length))
    ticks.push_back(fmt::format("'{}' {}", short_count(length), length + 1));
  return fmt::format("{}set xrange [0.5:{:g}]\nset xtics nomirror out ({})\n", linear ? "" : "set logscale x\n",
                     linear ? end + 1.5 : 1.3 * end, join(ticks, ", "));
}

std::string histogram_commands(const std::vector<Bar>& bars, int left) {
  const auto [lowest, highest] = std::ranges::minmax(bars, {}, &Bar::rows_a_length);
  const double floor = std::min(lowest.rows_a_length, 1.0) / 2;
  std::string outline;
  for (const Bar& bar : bars) {
    outline +=
        fmt::format("{0} {2}\n{0} {3}\n{1} {3}\n{1} {2}\n", bar.first + 0.5, bar.end + 0.5, floor, bar.rows_a_length);
  }
  Plot plot;
  plot.add("filledcurves closed fs solid noborder lc rgb '#0072B2'", outline, "",
           "the corners of the bars, with a row of n entries at x = n + 1");
  const Frame frame{left, std::min(left + 500, kFigureWidth - 20), kBottomMargin, kTop, kHeight};
  return fmt::format("set tics\n{}{}{}set xlabel 'entries in a row'\nset ylabel 'rows of each length'\n{}",
                     frame.commands(), length_axis(bars.back().end), log_axis("y", floor, 2 * highest.rows_a_length),
                     plot.command());
}

}  // namespace

Figure portrait_figure(const std::string& name, const std::vector<Group>& groups) {
  std::set<const Record*> portrayed;  // in the sweep's order
  for (const Group& group : groups) {
    for (const Record* record : group.timed) {
      if (record->matrix.name == name && has_picture(*record)) portrayed.insert(record);
    }
  }
  if (portrayed.empty()) return Figure::left_out("");

  std::set<std::string> orderings;
  std::set<double> shades;
  std::string pictures;
  int left = 2;
  for (const Record* record : portrayed) {
    if (orderings.size() == kMostPictures || !orderings.insert(record->ordering).second) continue;
    pictures += picture_commands(*record, left, shades);
    left += kPitch;
  }
  if (shades.empty()) return Figure::left_out("No picture: the matrix has no entries.");

  const Record::Portrait& any = (*portrayed.begin())->portrait;
  const auto bars = bars_of(any);
  std::string caption = fmt::format(
      "Where the entries lie, on a grid of {} × {} cells: white is empty, and darker is fuller, on one logarithmic "
      "scale.",
      any.grid_rows, any.grid_cols);
  if (!bars.empty()) caption += " On the right, the number of rows of each length, which no ordering changes.";
  if (std::ranges::any_of(bars, [](const Bar& bar) { return bar.end - bar.first > 1; }))
    caption += " Long rows are counted in classes, and a bar gives the mean over the lengths of its class.";
  // At least a decade, so that the chance differences of an even scatter do not look like structure.
  return {caption,
          fmt::format("set multiplot\nunset colorbox\nset palette defined (0 '#b5d7ee', 1 '#2b7bba', 2 '#08203f') "
                      "maxcolors 16\nset cbrange [{:g}:{:g}]\n{}{}unset multiplot\n",
                      std::min(*shades.begin(), *shades.rbegin() - 1), *shades.rbegin(), pictures,
                      bars.empty() ? "" : histogram_commands(bars, left + kLeftMargin + 10)),
          kHeight, "sparsity and row lengths"};
}

}  // namespace spmvlab::report
