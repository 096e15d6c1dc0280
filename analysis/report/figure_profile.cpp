#include <fmt/core.h>

#include "analysis/report/figures.hpp"

namespace spmvlab::report {

Figure profile_figure(const Race& race, Palette& palette) {
  const auto lines = performance_profile(race);
  double limit = 2;
  for (const ProfileLine& line : lines) limit = std::max(limit, 1.15 * line.slowdowns.back());

  Plot plot;
  for (const auto& [library, slowdowns] : lines) {
    const std::string style = library == kOurLibrary ? "auto" : library;
    std::string corners;
    double share = 0;
    for (const double slowdown : slowdowns) {
      share += 100.0 / race.heats.size();
      corners += fmt::format("{} {}\n", slowdown, share);
    }
    plot.add("steps lw 2 " + palette.colour(style), fmt::format("1 0\n{}{} {}\n", corners, limit, share), "", library);
    plot.add("points " + palette.marker(style), corners, "", library);
    plot.add_key("linespoints lw 2 " + palette.marker(style), label_text(library));
  }
  const int height = std::max(340, plot.legend_height());
  const Frame frame{kLeftMargin, std::min(800, kFigureWidth - plot.legend_width()), kBottomMargin, height - 10, height};
  return {
      "Performance profile: the share of the matrices on which a library's best variant is within a given factor of "
      "the fastest library. Higher and further left is better.",
      fmt::format("{}{}{}set yrange [0:104]\nset xlabel 'time over that of the fastest library (ratio)'\n"
                  "set ylabel 'matrices (%)'\n{}",
                  frame.commands(), frame.legend(), log_axis("x", 0.98, limit), plot.command()),
      height, "performance profile"};
}

}  // namespace spmvlab::report
