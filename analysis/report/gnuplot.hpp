// Turns figures into SVG, with one gnuplot process for all of them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spmvlab::report {

constexpr int kFigureWidth = 1080;

struct Figure {
  std::string caption;
  std::string commands;   ///< gnuplot, data included, for any terminal; empty if the caption says why there is none
  int height = 0;         ///< in pixels
  std::string name = {};  ///< a few words for its files' names; if empty, the first words of the caption

  static Figure left_out(const std::string& why) { return {why, "", 0}; }
};

/// A gnuplot string that shows `text` as it is, on one line.
std::string quote(const std::string& text);

/// The command that sets up an SVG of this height.
std::string svg_terminal(int height);

/// Runs the script in `dir`. Throws std::runtime_error if gnuplot is missing or fails.
void run_gnuplot(const std::string& script, const std::filesystem::path& dir);

/// An <svg> element for each figure, with ids that are unique among them all. Each must have commands.
/// Throws std::runtime_error if gnuplot is missing or fails.
std::vector<std::string> draw_svgs(const std::vector<Figure>& figures);

}  // namespace spmvlab::report
