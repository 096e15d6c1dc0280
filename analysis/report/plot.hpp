// The pieces that figures share: colours and shapes, the frame, the legend and the plot command.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "analysis/report/gnuplot.hpp"

namespace spmvlab::report {

/// A colour and a point shape for each name, the same in every figure that shares the palette.
class Palette {
 public:
  std::string colour(const std::string& name);
  /// The colour, the shape and its size.
  std::string marker(const std::string& name);

 private:
  std::vector<std::string> names_ = {"auto"};  // the kernel that readers look for gets the black dot
};

/// One `plot` command with its data.
class Plot {
 public:
  /// `style` follows "with"; `rows` are lines of numbers. A series with no rows is left out. The figure's data file
  /// says what it is by `about`, or else by the `title` that it has in the legend.
  void add(const std::string& style, const std::string& rows, const std::string& title = "",
           const std::string& about = "");
  /// A line of the legend with no data of its own.
  void add_key(const std::string& style, const std::string& title);
  /// Of a figure whose frame is as tall as the legend, in pixels. In a lower frame gnuplot starts a second column.
  int legend_height() const;
  /// In pixels, with the sample and a gap to the frame.
  int legend_width() const;
  bool empty() const { return series_.empty(); }
  std::string command() const;

 private:
  std::string title_clause(const std::string& title);

  std::vector<std::string> series_;
  std::string data_;
  int titles_ = 0;
  size_t longest_title_ = 0;
};

/// A line among a figure's commands that goes to its data file, as a comment.
std::string data_note(const std::string& text);

/// For a tick: 1024, 100k, 16.8M.
std::string short_count(int64_t count);
/// A name cut to the length that a legend or an axis has room for.
std::string label_text(const std::string& name);
/// Names a row of a figure, to the left of its frame. Not a tick: gnuplot reads a tick's text as a printf format.
std::string row_label(const std::string& name, size_t row);
/// Enough for that many characters, in pixels. gnuplot can only guess at the fonts of a browser, so figures set their
/// own margins.
int text_width(size_t characters);

/// Room for the ticks and the label of an axis, in pixels.
constexpr int kLeftMargin = 85;
constexpr int kBottomMargin = 70;

/// The plotting area, in pixels from the figure's lower left corner.
struct Frame {
  int left, right, bottom, top;
  int figure_height;

  /// Margins, border and grid.
  std::string commands() const;
  /// Puts the legend to the right of the frame.
  std::string legend() const;
  /// The last plot of a multiplot: a legend that is taller than any one panel. `keys` has only lines from add_key.
  std::string legend_alone(Plot keys) const;
  std::string screen(int x, int y) const;
};

/// A logarithmic axis, "x" or "y", with ticks in plain numbers.
std::string log_axis(const char* axis, double low, double high);
/// A logarithmic x axis with a tick at each of these positive counts that has room for one.
std::string count_axis(const std::set<int64_t>& counts);

}  // namespace spmvlab::report
