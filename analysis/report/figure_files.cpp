#include "analysis/report/figure_files.hpp"

#include <fmt/core.h>

#include "analysis/report/figure_data.hpp"
#include "analysis/report/text.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab::report {
namespace {

constexpr double kPaperWidthCm = 18;  // both columns of a page
constexpr size_t kFiguresPerProcess = 200;

// The scales of pdfcairo give text and points about the proportions that they have in the SVG, for which margins are
// set. The folder starts with / or ./, since gnuplot takes a name that starts with < or | for a command.
constexpr const char* kScript =
    R"(# Run with gnuplot, from any folder. It draws {name}.pdf and .svg from the .dat file beside it.
folder = "./"
do for [i = 1:strlen(ARG0)] {{ if (ARG0[i:i] eq "/") {{ folder = (ARG0[1:1] eq "/" ? "" : "./").ARG0[1:i] }} }}
name = folder."{name}"
data = name.".dat"
set encoding utf8

do for [ending in "pdf svg"] {{
reset
if (ending eq "pdf") {{
  set terminal pdfcairo size {width}cm,{height:.2f}cm noenhanced font 'Arial,13' fontscale 0.375 pointscale 0.8
}} else {{
  {svg} background 'white'
}}
set output name.".".ending
{commands}unset output
}}
)";

std::string data_file(const NamedFigure& named, const std::string& tables) {
  std::string text;
  for (const std::string& line : {named.section, named.figure->caption}) {
    if (!line.empty()) text += fmt::format("# {}\n", one_line(line));
  }
  return fmt::format("{}# A table for each series, which {}.gp picks by its index.\n#\n{}", text, named.name, tables);
}

}  // namespace

void write_figures(const std::vector<NamedFigure>& figures, const std::filesystem::path& folder) {
  std::vector<std::string> batches((figures.size() + kFiguresPerProcess - 1) / kFiguresPerProcess);
  for (size_t i = 0; const NamedFigure& named : figures) {
    const auto [commands, tables] = split_figure(named.figure->commands, true);
    const int height = named.figure->height;
    write_file(folder / (named.name + ".dat"), data_file(named, tables));
    write_file(folder / (named.name + ".gp"),
               fmt::format(kScript, fmt::arg("name", named.name), fmt::arg("width", kPaperWidthCm),
                           fmt::arg("height", kPaperWidthCm * height / kFigureWidth),
                           fmt::arg("svg", svg_terminal(height)), fmt::arg("commands", commands)));
    batches[i++ / kFiguresPerProcess] += fmt::format("load '{}.gp'\n", named.name);
  }
  for (const std::string& batch : batches) run_gnuplot(batch, folder);
}

}  // namespace spmvlab::report
