// Figures for papers: each as PDF and SVG, with its data and the gnuplot script that drew it.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "analysis/report/gnuplot.hpp"

namespace spmvlab::report {

/// The ending of each of a figure's files, and what a link calls it.
constexpr std::array<std::pair<const char*, const char*>, 4> kFigureFiles = {
    {{".pdf", "PDF"}, {".svg", "SVG"}, {".dat", "data"}, {".gp", "gnuplot script"}}};

struct NamedFigure {
  std::string name;  ///< from FileNames
  std::string section;
  const Figure* figure;
};

/// The folder must exist. Throws std::runtime_error if gnuplot is missing or fails; the data and the scripts stay.
void write_figures(const std::vector<NamedFigure>& figures, const std::filesystem::path& folder);

}  // namespace spmvlab::report
