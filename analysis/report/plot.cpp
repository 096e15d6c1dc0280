#include "analysis/report/plot.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analysis/report/figure_data.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

// Okabe and Ito's colours, less the yellow, which is too faint on white.
constexpr std::array kColours = {"#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"};
// gnuplot's point types, less the pentagons, which pass for circles. 7 and 13 are coprime: 91 distinct markers.
constexpr std::array kShapes = {7, 5, 9, 13, 11, 4, 8, 6, 12, 10, 2, 3, 1};

}  // namespace

std::string Palette::colour(const std::string& name) {
  return fmt::format("lc rgb '{}'", kColours[add_once(names_, name) % kColours.size()]);
}

std::string Palette::marker(const std::string& name) {
  return fmt::format("{} pt {} ps 0.9", colour(name), kShapes[add_once(names_, name) % kShapes.size()]);
}

std::string Plot::title_clause(const std::string& title) {
  if (title.empty()) return "notitle";
  ++titles_;
  longest_title_ = std::max(longest_title_, characters(title));
  return "title " + quote(title);
}

void Plot::add(const std::string& style, const std::string& rows, const std::string& title, const std::string& about) {
  if (rows.empty()) return;
  series_.push_back(fmt::format("{}{} {}", kInlineSeries, style, title_clause(title)));
  if (!about.empty() || !title.empty()) data_ += data_note(about.empty() ? title : about);
  data_ += rows + "e\n";
}

void Plot::add_key(const std::string& style, const std::string& title) {
  series_.push_back(fmt::format("{}{} {}", kLegendEntry, style, title_clause(title)));
}

int Plot::legend_height() const { return 20 * titles_ + 30 + kBottomMargin; }

int Plot::legend_width() const { return 75 + text_width(longest_title_); }

std::string Plot::command() const { return fmt::format("plot \\\n{}\n{}", join(series_, ", \\\n"), data_); }

std::string data_note(const std::string& text) { return fmt::format("# {}\n", one_line(text)); }

std::string short_count(int64_t count) {
  if (count < 10'000) return std::to_string(count);
  const int thousands = std::min(3, static_cast<int>(std::log10(1.0005 * count)) / 3);
  return fmt::format("{:.3g}{}", count / std::pow(1000, thousands), " kMG"[thousands]);
}

std::string label_text(const std::string& name) { return shorten(name, 44); }

std::string row_label(const std::string& name, size_t row) {
  return data_note(fmt::format("y = {} is the row of {}", row, name)) +
         fmt::format("set label {} at graph 0, first {} right offset -0.7,0\n", quote(label_text(name)), row);
}

int text_width(size_t characters) { return 7 * static_cast<int>(characters); }

std::string Frame::commands() const {
  const double width = kFigureWidth;
  const double height = figure_height;
  return fmt::format(
      "set lmargin at screen {:.4f}\nset rmargin at screen {:.4f}\nset bmargin at screen {:.4f}\n"
      "set tmargin at screen {:.4f}\nset border 3 back lc rgb '#555555'\nset tics nomirror out scale 0.5,0\n"
      "set grid back lt 1 lc rgb '#e8e8e8'\nunset key\n"
      "set clip two\n",  // or a line across the whole frame is lost when rounding puts both its ends outside

      left / width, right / width, bottom / height, top / height);
}

std::string Frame::legend() const {
  return fmt::format("set key at {} left top Left reverse samplen 2\n", screen(right + 10, top));
}

std::string Frame::legend_alone(Plot keys) const {
  keys.add("dots", "-1 -1\n", "", "a point out of sight, since gnuplot draws no legend without data");
  return commands() + legend() +
         "unset border\nunset tics\nunset grid\nunset xlabel\nunset ylabel\nunset label\nunset logscale\n"
         "set xrange [0:1]\nset yrange [0:1]\n" +
         keys.command();
}

std::string Frame::screen(int x, int y) const {
  return fmt::format("screen {:.4f}, screen {:.4f}", 1.0 * x / kFigureWidth, 1.0 * y / figure_height);
}

std::string log_axis(const char* axis, double low, double high) {
  const double decades = std::log10(high / low);
  std::vector<double> steps = {1};
  if (decades < 4) steps = {1, 2, 5};
  if (decades < 1.2) steps = {1, 1.5, 2, 3, 4, 5, 7};
  const int stride = 1 + static_cast<int>(decades / 12);
  std::vector<std::string> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high); power += stride) {
    for (const double step : steps) ticks.push_back(fmt::format("'{0:g}' {0:g}", step * std::pow(10, power)));
  }
  return fmt::format("set logscale {0}\nset {0}range [{1:g}:{2:g}]\nset {0}tics ({3})\n", axis, low, high,
                     join(ticks, ", "));
}

std::string count_axis(const std::set<int64_t>& counts) {
  const double spacing = counts.size() > 1 ? std::pow(1.0 * *counts.rbegin() / *counts.begin(), 0.1) : 2;
  std::vector<std::string> ticks;
  double next = 0;
  for (const int64_t count : counts) {
    if (count < next) continue;
    ticks.push_back(fmt::format("'{}' {}.0", short_count(count), count));
    next = count * spacing;
  }
  return fmt::format("set logscale x\nset xrange [{:e}:{:e}]\nset xtics ({})\n", *counts.begin() / std::sqrt(spacing),
                     *counts.rbegin() * std::sqrt(spacing), join(ticks, ", "));
}

}  // namespace spmvlab::report
