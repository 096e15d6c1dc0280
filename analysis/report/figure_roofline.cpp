#include <fmt/core.h>

#include <array>
#include <list>
#include <set>

#include "analysis/report/figures.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

struct Box {
  double left, right, bottom, top;
};

bool modelled(const Record* record) { return record->roofline.basis != "measured"; }

/// Holds every point and bound, the μ_min line, and the ridge of the slowest level.
Box box_around(const Cases& cases, const Record& best) {
  const double peak = *best.roofline.peak_gflops;
  std::set<double> xs;
  std::set<double> ys = {peak};
  for (const Record* record : cases) {
    xs.insert(*intensity_of(*record));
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
void add_ceilings(Plot& plot, const Record& best, Box box) {
  constexpr std::array kDashes = {"(2,4)", "(8,5)", "(14,4,2,4)", "(20,5)"};
  const double peak = *best.roofline.peak_gflops;
  plot.add("lines lw 1.5 lc rgb '#000000'", fmt::format("{0} {2}\n{1} {2}\n", box.left, box.right, peak),
           fmt::format("peak, {} GFLOP/s", number(peak)));
  size_t index = 0;
  for (const auto& [level, bandwidth] : best.roofline.ceilings) {
    if (!(bandwidth > 0)) continue;
    const char* dashes = level == "memory" ? "solid" : kDashes[index++ % kDashes.size()];
    plot.add(fmt::format("lines lw {} dt {} lc rgb '#777777'", level == best.roofline.level ? 2.4 : 1.1, dashes),
             fmt::format("{} {}\n{} {}\n", box.left, box.left * bandwidth, peak / bandwidth, peak),
             fmt::format("{}, {} GB/s", label_text(level), number(bandwidth)));
  }
  if (const Measured model = best.intensity.model; model > 0.0) {
    plot.add("lines lw 1.2 dt (5,4) lc rgb '#0072B2'", fmt::format("{0} {1}\n{0} {2}\n", *model, box.bottom, box.top),
             fmt::format("μ_min, {} flop/byte", number(model)));
  }
}

void add_cases(Plot& plot, const Group& group, const Cases& cases, Palette& palette, bool mixed) {
  if (std::any_of(cases.begin(), cases.end(), [](auto* r) { return r->roofline.bound_gflops > 0.0; })) {
    plot.add_key("points pt '–' lc rgb '#000000'", "tick: a point's own bound");
  }
  for (const std::string& series : group.all_series()) {
    std::string points[2];  // measured, modelled
    std::string ticks;
    for (const Record* record : cases) {
      if (group.series(*record) != series) continue;
      const double x = *intensity_of(*record);
      points[modelled(record) ? 1 : 0] += fmt::format("{} {}\n", x, *record->gflops);
      if (const Measured bound = record->roofline.bound_gflops; bound > 0.0) {
        ticks += fmt::format("{0} {2}\n{1} {2}\n\n", x / 1.035, x * 1.035, *bound);
      }
    }
    plot.add("lines lw 2 " + palette.colour(series), ticks);
    plot.add("points lw 1.3 " + palette.marker(series), points[0], label_text(series));
    plot.add("points lw 1.3 " + palette.marker(series), points[1], label_text(series) + (mixed ? " (modelled)" : ""));
  }
}

std::string caption(const Group& group, const Cases& cases) {
  std::vector<std::string> bases;
  std::vector<std::string> reasons;
  for (const Record* record : cases) {
    if (!modelled(record)) continue;
    add_once<std::string>(bases, record->roofline.basis == "simulated" ? "a cache simulation" : "the format's bytes");
    add_once(reasons, record->counters.reason.value_or("counters: " + record->counters.status));
  }
  std::string text = fmt::format("Roofline on {}. ", Layout::of(*cases[0]).str());
  if (cases[0]->oversubscribed) text += "This layout is oversubscribed. ";
  if (!std::ranges::all_of(group.axes, &Axis::in_series)) text += "A kernel has a point for each of its cases there. ";
  if (!bases.empty()) {
    text += fmt::format("Modelled intensities come from {}, not from counters ({}). ", join(bases, " or "),
                        join(reasons, "; "));
  }
  return text +
         "Slopes are read bandwidths; the thick one holds the fastest case's working set. A tick uses the bandwidth "
         "probed with that case's own footprint and share of writes, so it can lie above the slope.";
}

/// Those that ran on the same cores as `leader` and have a place on a roofline.
Cases cases_beside(const Group& group, const Record& leader) {
  Cases cases = group.timed;
  std::erase_if(cases, [&](const Record* record) {
    return Layout::of(*record) != Layout::of(leader) || record->cores != leader.cores ||
           !(record->gflops > 0.0 && intensity_of(*record) > 0.0);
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

  const size_t models = std::count_if(cases.begin(), cases.end(), modelled);
  const char* source = models == 0 ? "measured" : "modelled";
  const bool mixed = models > 0 && models < cases.size();
  const Box box = box_around(cases, **probed);
  Plot plot;
  add_ceilings(plot, **probed, box);
  add_cases(plot, group, cases, palette, mixed);

  const int height = std::max(450, plot.legend_height());
  const Frame frame{kLeftMargin, kFigureWidth - plot.legend_width(), kBottomMargin, height - 10, height};
  return Figure{
      caption,
      fmt::format("{}{}{}{}set xlabel 'arithmetic intensity{} (flop/byte)'\nset ylabel 'speed (GFLOP/s)'\n{}",
                  frame.commands(), frame.legend(), log_axis("x", box.left, box.right),
                  log_axis("y", box.bottom, box.top), mixed ? "" : fmt::format(", {}", source), plot.command()),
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
