#include "analysis/report/figure_data.hpp"

#include <fmt/core.h>

#include <iterator>
#include <map>
#include <sstream>
#include <vector>

namespace spmvlab::report {
namespace {

/// The labels of the axes, as the commands so far have left them.
struct Axes {
  std::map<std::string, std::string> labels;

  void follow(const std::string& line) {
    for (const std::string axis : {"x", "y", "cb"}) {
      if (line.starts_with("unset " + axis + "label")) labels.erase(axis);
      const std::string start = "set " + axis + "label ";
      if (!line.starts_with(start) || line.size() == start.size()) continue;
      labels[axis] = line.substr(start.size() + 1, line.rfind(line[start.size()]) - start.size() - 1);
    }
  }

  std::string name(const std::string& axis, const std::string& column) {
    return labels[axis].empty() ? column : fmt::format("{} = {}", column, labels[axis]);
  }

  std::string columns(const std::string& style) {
    const std::map<std::string, std::string> further = {{"xerrorbars", "; lowest x; highest x"},
                                                        {"yerrorbars", "; lowest y; highest y"},
                                                        {"image", "; " + name("cb", "shade")},
                                                        {"labels", "; text"},
                                                        {"vectors", "; step in x; step in y"}};
    const auto found = further.find(style);
    return fmt::format("{}; {}{}", name("x", "x"), name("y", "y"), found == further.end() ? "" : found->second);
  }
};

/// The title of each style, in a legend that is drawn apart from its series.
std::map<std::string, std::string> legend_titles(const std::string& commands) {
  std::map<std::string, std::string> titles;
  std::istringstream lines(commands);
  for (std::string line; std::getline(lines, line);) {
    const size_t title = line.find(" title \"");
    if (!line.starts_with(kLegendEntry) || title == std::string::npos) continue;
    const size_t style = std::string_view(kLegendEntry).size();
    titles[line.substr(style, title - style)] =
        line.substr(line.find('"', title), line.rfind('"') + 1 - line.find('"', title));
  }
  return titles;
}

struct Series {
  std::string style;  ///< its first word
  std::string title;  ///< for want of a note
};

/// Reads one series, up to its "e". Two blank lines in a row would start another table.
std::string table_of(std::istream& lines, size_t index, const Series& series, Axes& axes) {
  const std::string& style = series.style;
  std::string about = series.title.empty() ? "" : ": " + series.title;
  std::string rows;
  bool gap = false;
  for (std::string line; std::getline(lines, line) && line != "e"; gap = line.empty()) {
    if (line.starts_with('#')) {
      about = ":" + line.substr(1);
    } else if (!line.empty()) {
      rows.append(gap ? "\n" : "").append(line).append("\n");
    }
  }
  std::string columns = axes.columns(style);
  if (style == "boxxyerror") {
    std::istringstream first(rows.substr(0, rows.find('\n')));
    const auto count = std::distance(std::istream_iterator<std::string>(first), {});
    columns += count < 6 ? "; half the width; half the height" : "; lowest x; highest x; lowest y; highest y";
  }
  return fmt::format("# index {} ({}){}\n# columns: {}\n{}\n\n", index, style, about, columns, rows);
}

}  // namespace

SplitFigure split_figure(const std::string& commands, bool vector_images) {
  SplitFigure split;
  Axes axes;
  auto titles = legend_titles(commands);
  std::vector<Series> waiting;  // for their rows
  size_t tables = 0;
  std::istringstream lines(commands);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) {
      split.data += line + '\n';
      continue;
    }
    if (line.starts_with(kInlineSeries)) {
      std::string rest = line.substr(std::string_view(kInlineSeries).size());
      if (vector_images && rest.starts_with("image ")) rest.insert(rest.find(' '), " pixels");
      line = fmt::format("  data index {} with {}", tables + waiting.size(), rest);
      waiting.push_back({rest.substr(0, rest.find(' ')), titles[rest.substr(0, rest.find(" notitle"))]});
    }
    axes.follow(line);
    split.commands += line + '\n';
    if (line.ends_with('\\')) continue;
    for (const Series& series : waiting) split.data += table_of(lines, tables++, series, axes);
    waiting.clear();
  }
  return split;
}

}  // namespace spmvlab::report
