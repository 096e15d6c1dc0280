#include "analysis/report/power.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <tuple>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;
constexpr size_t kMostCurves = 6;

/// Converged cases first, then those that ran longest.
Cases furthest_first(const Group& group) {
  Cases cases = group.timed;
  std::erase_if(cases, [](const Record* record) { return !record->power.eigenvalue; });
  std::sort(cases.begin(), cases.end(), [](const Record* a, const Record* b) {
    return std::tie(a->power.converged, a->power.iterations, b) > std::tie(b->power.converged, b->power.iterations, a);
  });
  return cases;
}

std::string eigenvalue(const Record::Power& power) { return fmt::format("{:.10g}", *power.eigenvalue); }

std::string residual(const Record::Power& power) {
  return power.residual ? fmt::format("{:.1e}", *power.residual) : "";
}

std::string outcome(const Record::Power& power) {
  if (!power.converged) return "";
  return *power.converged ? "converged" : "not converged";
}

Table power_table(const Group& group, const Cases& cases) {
  Table table;
  for (const Record* record : cases) {
    const Record::Power& power = record->power;
    auto& row = table.emplace_back(naming_cells(group, *record));
    row.insert(row.end(), {{"eigenvalue", eigenvalue(power), kNumber},
                           {"residual", residual(power), kNumber},
                           {"iterations", power.iterations ? with_commas(*power.iterations) : "", kNumber},
                           {"outcome", outcome(power)}});
  }
  return without_empty_columns(table);
}

Figure convergence_figure(const Group& group, const Cases& cases, Palette& palette) {
  Plot plot;
  std::set<std::string> kernels;
  std::set<double> residuals;
  int64_t longest = 1;
  for (const Record* record : cases) {
    if (kernels.contains(record->kernel) || kernels.size() == kMostCurves) continue;
    const auto& xs = record->power.history_iterations;
    const auto& ys = record->power.history_residuals;
    std::string rows;
    std::string last;
    for (size_t i = 0; i < std::min(xs.size(), ys.size()); ++i) {
      if (!(ys[i] > 0) || !std::isnormal(ys[i])) continue;  // no place on a logarithmic axis
      last = fmt::format("{} {}\n", xs[i], ys[i]);
      rows += last;
      residuals.insert(ys[i]);
      longest = std::max(longest, xs[i]);
    }
    if (rows.empty()) continue;
    kernels.insert(record->kernel);
    plot.add("lines lw 1.6 " + palette.colour(record->kernel), rows);
    plot.add("points lw 1.3 " + palette.marker(record->kernel), last, label_text(group.name(*record)));
  }
  if (kernels.empty()) return Figure::left_out("No convergence plot: no residual above 0 was recorded.");
  const int height = 340;
  const Frame frame{kLeftMargin + 15, std::min(800, kFigureWidth - plot.legend_width()), kBottomMargin, height - 10,
                    height};
  return {
      "Convergence of each kernel's longest run, with a mark where it ends. The start vector is the same for all, so "
      "the curves coincide until rounding tells.",
      fmt::format("{}{}{}set xrange [0:{:g}]\n{}set xlabel 'iterations'\nset ylabel '|Ax − λx| / |λ| (ratio)'\n{}",
                  frame.commands(), frame.legend(), log_axis("y", *residuals.begin() / 2, *residuals.rbegin() * 2),
                  1.03 * longest, longest < 10 ? "set xtics 1\n" : "", plot.command()),
      height};
}

}  // namespace

std::string power_note(const Group& group) {
  const Cases cases = furthest_first(group);
  if (cases.empty()) return "";
  const Record::Power& power = cases[0]->power;
  std::vector<std::string> facts = {"eigenvalue " + eigenvalue(power)};
  if (power.residual) facts.push_back("residual " + residual(power));
  if (power.iterations) facts.push_back(counted(*power.iterations, "iteration", "iterations"));
  if (power.converged) facts.push_back(outcome(power));
  return fmt::format("Power method with {}: {}.", group.name(*cases[0]), join(facts, ", "));
}

void add_power(Page& page, const Group& group, Palette& palette) {
  const Cases cases = furthest_first(group);
  if (cases.empty()) return;
  page.heading(3, "Power method");
  page.paragraph(power_note(group));
  page.figure(convergence_figure(group, cases, palette));
  page.folded_table(
      "The result of each case", power_table(group, cases),
      "The residual is |Ax − λx| for a unit x. A sweep stops a run at its time limit, so a case that has not "
      "converged may only have been cut short; spmvlab power runs to the end.");
}

}  // namespace spmvlab::report
