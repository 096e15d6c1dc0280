// Takes the data out of a figure's commands, so that each can have a file of its own.
#pragma once

#include <string>

namespace spmvlab::report {

/// How Plot starts the line of a series whose rows follow the plot command, and of one that has none.
constexpr const char* kInlineSeries = "  '-' with ";
constexpr const char* kLegendEntry = "  keyentry with ";

struct SplitFigure {
  std::string commands;  ///< they read from whatever the gnuplot variable `data` names
  std::string data;      ///< a commented table for each series, with two blank lines after it
};

/// Lines that start with # are notes on the data, and go with it: gnuplot never reads them as commands.
/// `vector_images` draws each cell of an image as a box, which takes more room but which no viewer blurs.
SplitFigure split_figure(const std::string& commands, bool vector_images = false);

}  // namespace spmvlab::report
