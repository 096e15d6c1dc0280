#include <fmt/core.h>

#include <array>
#include <list>
#include <map>
#include <set>

#include "analysis/report/figures.hpp"
#include "analysis/report/ladder.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

struct Box {
  double left, right, bottom, top;
};

/// Where the case's point lies: at its intensity at the level that binds.
Measured place_of(const Record& record) {
  if (record.roofline.intensity) return record.roofline.intensity;
  // A stored record may lack that field.
  if (record.roofline.basis == "measured") return record.intensity.measured;
  return record.roofline.basis == "simulated" ? record.intensity.simulated : record.intensity.format;
}

std::string source_of(const Record& record) {
  const Text& basis = record.roofline.basis;
  return basis == "measured" || basis == "simulated" ? *basis : "modelled";
}

std::string level_of(const Record& record) { return record.roofline.level.value_or(""); }

std::set<std::string> distinct(const Cases& cases, std::string (*value)(const Record&)) {
  std::set<std::string> values;
  for (const Record* record : cases) values.insert(value(*record));
  return values;
}

/// Holds every point and bound, the μ_min line, and the ridge of the slowest level.
Box box_around(const Cases& cases, const Record& best) {
  const double peak = *best.roofline.peak_gflops;
  std::set<double> xs;
  std::set<double> ys = {peak};
  for (const Record* record : cases) {
    xs.insert(*place_of(*record));
    ys.insert(*record->gflops);
    if (record->roofline.bound_gflops > 0.0) ys.insert(*record->roofline.bound_gflops);
  }
  if (best.intensity.model > 0.0) xs.insert(*best.intensity.model);
  for (const auto& ceiling : best.roofline.ceilings) {
    if (ceiling.gbytes_per_second > 0) xs.insert(peak / ceiling.gbytes_per_second);
  }
  return {*xs.begin() / 1.6, *xs.rbegin() * 1.6, *ys.begin() / 1.6, *ys.rbegin() * 1.4};
}

/// Ceilings are named in the legend, since two levels can lie too close for labels along the lines.
void add_ceilings(Plot& plot, const Record& best, const std::set<std::string>& binding, Box box) {
  constexpr std::array kDashes = {"(2,4)", "(8,5)", "(14,4,2,4)", "(20,5)"};
  const double peak = *best.roofline.peak_gflops;
  plot.add("lines lw 1.5 lc rgb '#000000'", fmt::format("{0} {2}\n{1} {2}\n", box.left, box.right, peak),
           fmt::format("peak, {} GFLOP/s", number(peak)));
  size_t index = 0;
  for (const auto& [level, bandwidth] : best.roofline.ceilings) {
    if (!(bandwidth > 0)) continue;
    const char* dashes = level == "memory" ? "solid" : kDashes[index++ % kDashes.size()];
    plot.add(fmt::format("lines lw {} dt {} lc rgb '#777777'", binding.contains(level) ? 2.4 : 1.1, dashes),
             fmt::format("{} {}\n{} {}\n", box.left, box.left * bandwidth, peak / bandwidth, peak),
             fmt::format("{}, {} GB/s", label_text(level), number(bandwidth)));
  }
  if (const Measured model = best.intensity.model; model > 0.0) {
    plot.add("lines lw 1.2 dt (5,4) lc rgb '#0072B2'", fmt::format("{0} {1}\n{0} {2}\n", *model, box.bottom, box.top),
             fmt::format("μ_min, {} flop/byte", number(model)));
  }
}

void add_cases(Plot& plot, const Group& group, const Cases& cases, Palette& palette) {
  if (std::any_of(cases.begin(), cases.end(), [](auto* r) { return r->roofline.bound_gflops > 0.0; })) {
    plot.add_key("points pt '–' lc rgb '#000000'", "tick: a point's own bound");
  }
  const bool several_sources = distinct(cases, source_of).size() > 1;
  const bool several_levels = distinct(cases, level_of).size() > 1;
  for (const std::string& series : group.all_series()) {
    std::map<std::string, std::string> points;  // by their line in the legend
    std::string ticks;
    for (const Record* record : cases) {
      if (group.series(*record) != series) continue;
      std::vector<std::string> marks = {several_sources ? source_of(*record) : "",
                                        several_levels ? label_text(level_of(*record)) : ""};
      std::erase(marks, "");
      const double x = *place_of(*record);
      points[scoped(label_text(series), join(marks, ", "))] += fmt::format("{} {}\n", x, *record->gflops);
      if (const Measured bound = record->roofline.bound_gflops; bound > 0.0) {
        ticks += fmt::format("{0} {2}\n{1} {2}\n\n", x / 1.035, x * 1.035, *bound);
      }
    }
    plot.add("lines lw 2 " + palette.colour(series), ticks);
    for (const auto& [title, rows] : points) plot.add("points lw 1.3 " + palette.marker(series), rows, title);
  }
}

std::string caption(const Group& group, const Cases& cases) {
  std::string text = fmt::format("Roofline on {}. ", Layout::of(*cases[0]).str());
  if (cases[0]->oversubscribed) text += "This layout is oversubscribed. ";
  if (!std::ranges::all_of(group.axes, &Axis::in_series)) text += "A kernel has a point for each of its cases there. ";
  const auto sources = distinct(cases, source_of);
  if (sources.contains("measured")) text += "Measured intensities come from counters. ";
  if (sources.contains("simulated")) text += "Simulated intensities come from a cache simulation. ";
  if (sources.contains("modelled")) text += "Modelled intensities come from the format's bytes, with x read once. ";
  std::vector<std::string> reasons;
  for (const Record* record : cases) {
    if (source_of(*record) != "measured") add_once(reasons, why_unmeasured(*record));
  }
  if (!reasons.empty()) {
    text += fmt::format("{} point is measured ({}). ", sources.contains("measured") ? "Not every" : "No",
                        join(reasons, "; "));
  }
  return text +
         "Slopes are read bandwidths. A point counts the bytes of the level that binds it, whose slope is thick. A "
         "tick "
         "uses the case's own bandwidth, with its footprint and share of writes, so it can lie above the slope.";
}

/// Those that ran on the same cores as `leader` and have a place on a roofline.
Cases cases_beside(const Group& group, const Record& leader) {
  Cases cases = group.timed;
  std::erase_if(cases, [&](const Record* record) {
    return Layout::of(*record) != Layout::of(leader) || record->cores != leader.cores ||
           !(record->gflops > 0.0 && place_of(*record) > 0.0);
  });
  return cases;
}

/// The case as if the cores of one kind had done their share of it alone, in the same time.
std::optional<Record> share_of(const Record& record, const Record::Kind& like) {
  for (const Record::Kind& kind : record.roofline.kinds) {
    if (kind.name != like.name || kind.cores != like.cores || !(kind.work_share > 0.0)) continue;
    Record share = record;
    share.gflops = *record.gflops * *kind.work_share;
    share.roofline.peak_gflops = kind.peak_gflops;
    share.roofline.ceilings = kind.ceilings;
    share.roofline.bound_gflops.reset();
    return share;
  }
  return std::nullopt;
}

/// Under the ceilings of the first case that has any; nothing if none has.
std::optional<Figure> draw(const Group& group, const Cases& cases, const std::string& caption, Palette& palette) {
  const auto probed = std::find_if(cases.begin(), cases.end(), [](auto* r) { return r->roofline.peak_gflops > 0.0; });
  if (probed == cases.end()) return std::nullopt;

  const auto sources = distinct(cases, source_of);
  const Box box = box_around(cases, **probed);
  Plot plot;
  add_ceilings(plot, **probed, distinct(cases, level_of), box);
  add_cases(plot, group, cases, palette);

  const int height = std::max(450, plot.legend_height());
  const Frame frame{kLeftMargin, kFigureWidth - plot.legend_width(), kBottomMargin, height - 10, height};
  return Figure{caption,
                fmt::format("{}{}{}{}set xlabel 'arithmetic intensity{} (flop/byte)'\nset ylabel 'speed (GFLOP/s)'\n{}",
                            frame.commands(), frame.legend(), log_axis("x", box.left, box.right),
                            log_axis("y", box.bottom, box.top), sources.size() > 1 ? "" : ", " + *sources.begin(),
                            plot.command()),
                height};
}

}  // namespace

Figure roofline_figure(const Group& group, Palette& palette) {
  const Cases cases = cases_beside(group, *group.timed[0]);
  if (cases.empty())
    return Figure::left_out("No roofline: the fastest layout has no case with flops and a known intensity.");
  return draw(group, cases, caption(group, cases), palette)
      .value_or(Figure::left_out("No roofline: no ceilings were measured on the fastest layout."));
}

std::vector<Figure> kind_roofline_figures(const Group& group, Palette& palette) {
  const auto mixed =
      std::find_if(group.timed.begin(), group.timed.end(), [](auto* r) { return r->roofline.kinds.size() > 1; });
  if (mixed == group.timed.end()) return {};
  std::vector<Figure> figures;
  for (const Record::Kind& kind : (*mixed)->roofline.kinds) {
    std::list<Record> shares;
    Cases cases;
    for (const Record* record : cases_beside(group, **mixed)) {
      if (auto share = share_of(*record, kind)) cases.push_back(&shares.emplace_back(std::move(*share)));
    }
    const std::string cores =
        fmt::format("{} ({} of {})", kind.name, counted(kind.cores, "core", "cores"), marked_layout(**mixed));
    const std::string text = fmt::format(
        "Roofline of {}, under that kind's own ceilings. A point is a case's speed times the share of the entries that "
        "these cores hold.",
        cores);
    figures.push_back(draw(group, cases, text, palette)
                          .value_or(Figure::left_out(
                              fmt::format("No roofline of {}: it has no work or no measured ceilings.", cores))));
  }
  return figures;
}

}  // namespace spmvlab::report
