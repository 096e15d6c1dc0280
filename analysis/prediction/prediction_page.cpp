#include <fmt/core.h>

#include "analysis/prediction/output.hpp"
#include "analysis/report/page.hpp"
#include "analysis/report/plot.hpp"
#include "analysis/report/text.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab::prediction {
namespace {

using namespace report;

constexpr int kHeight = 440;
constexpr int kLabelHeight = 18;

/// A dashed line at each crossover, in the rival's colour, with its name above the frame.
std::string crossover_marks(const Prediction& prediction, Palette& palette) {
  const std::vector<int>& ranks = prediction.scenario.ranks;
  std::string commands;
  for (int line = 0; const Crossover& crossover : prediction.crossovers) {
    if (!crossover.ranks || crossover.ranks == ranks.front()) continue;
    const int at = *crossover.ranks;
    const bool on_the_right = int64_t{at} * at > int64_t{ranks.front()} * ranks.back();
    commands += fmt::format(
        "set arrow from first {0}, graph 0 to first {0}, graph 1 nohead back dt 2 lw 1.5 {1}\n"
        "set label {2} at first {0}, graph 1 {3} offset 0,{4} tc {5}\n",
        at, palette.colour(crossover.rival),
        quote(fmt::format("checkerboard overtakes {} at {} ranks", crossover.rival, with_commas(at))),
        on_the_right ? "right" : "left", 0.6 + line++, palette.colour(crossover.rival).substr(3));
  }
  return commands;
}

/// `unit` is what 1 on the axis stands for.
Figure over_ranks(const Prediction& prediction, double Point::* quantity, double unit, const std::string& label,
                  const std::string& caption) {
  Palette palette;
  for (const std::string& mapping : mapping_names()) palette.colour(mapping);  // the same colours on every page
  Plot plot;
  std::set<double> values;
  for (const auto& [mapping, points] : prediction.curves) {
    std::string rows;
    for (const Point& point : points) {
      rows += fmt::format("{} {:g}\n", point.ranks, point.*quantity / unit);
      values.insert(point.*quantity / unit);
    }
    plot.add("linespoints lw 1.5 " + palette.marker(mapping), rows, mapping);
  }
  const std::vector<int>& ranks = prediction.scenario.ranks;
  const Frame frame{kLeftMargin, kFigureWidth - plot.legend_width(), kBottomMargin, kHeight - 10 - 2 * kLabelHeight,
                    kHeight};
  return {caption,
          frame.commands() + frame.legend() + count_axis({ranks.begin(), ranks.end()}) +
              log_axis("y", *values.begin() / 1.3, *values.rbegin() * 1.3) + crossover_marks(prediction, palette) +
              fmt::format("set xlabel 'ranks'\nset ylabel {}\n", quote(label)) + plot.command(),
          kHeight};
}

}  // namespace

std::string as_page(const Prediction& prediction) {
  Page page("Prediction for " + prediction.matrix);
  page.paragraph(kDisclaimer);
  for (const std::string& sentence : assumptions(prediction)) page.note(sentence);
  page.heading(2, "Predicted time and efficiency");
  for (const std::string& sentence : findings(prediction)) page.paragraph(sentence);
  const Unit unit = time_unit(prediction.curves[0].points[0].seconds);
  page.figure(over_ranks(prediction, &Point::seconds, unit.size, fmt::format("predicted time ({})", unit.name),
                         "The predicted time of one product on the slowest rank, exchange included."));
  page.figure(over_ranks(prediction, &Point::efficiency, 0.01, "predicted efficiency (%)",
                         "The predicted time on one rank, over ranks × the predicted time. It can pass 100% when a "
                         "rank's share starts to fit in a cache."));
  page.heading(2, "Each mapping");
  page.note(std::string(kColumnsNote) +
            " Messages and volumes are those that a run records: for a collective, the least that it must deliver.");
  for (const Curve& curve : prediction.curves) page.folded_table(curve.mapping, curve_table(curve), "");
  return page.render();
}

}  // namespace spmvlab::prediction
