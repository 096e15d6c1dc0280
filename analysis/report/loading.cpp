#include "analysis/report/loading.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>

#include "analysis/report/plot.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/spec.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kMostSizes = 12;

struct View {
  const char* title;
  const char* loading;
  Measured Record::* seconds;
};
constexpr std::array<View, 3> kViews = {{{"root loading, total time", "root", &Record::total_seconds},
                                         {"parallel loading, total time", "parallel", &Record::total_seconds},
                                         {"parallel loading, compute time", "parallel", &Record::compute_seconds}}};

/// The fastest case for each number of ranks.
using Line = std::map<int, const Record*>;

struct Size {
  std::string label;
  std::array<Line, kViews.size()> lines;
};
using Sizes = std::map<int64_t, Size>;

Line line_of(const Group& group, const std::string& ordering, const View& view) {
  Line line;
  const Record* alone = nullptr;
  const auto keep_faster = [&](const Record*& kept, const Record* record) {
    if (kept == nullptr || record->*view.seconds < kept->*view.seconds) kept = record;
  };
  for (const Record* record : group.timed) {
    if (record->ordering != ordering || !(record->*view.seconds > 0.0 && record->gflops > 0.0)) continue;
    // Ranks that take turns on a core each time only their own turn, as if all had run at once.
    if (record->oversubscribed && view.seconds == &Record::compute_seconds) continue;
    if (record->loading == view.loading) keep_faster(line[record->ranks], record);
    if (record->ranks == 1) keep_faster(alone, record);
  }
  if (alone != nullptr) line.emplace(1, alone);  // one rank loads alike both ways, so it may have run only once
  return line;
}

/// By the generator's spec without its size, the scope and the ordering.
std::map<std::string, Sizes> generators_of(const std::vector<Group>& groups) {
  std::map<std::string, Sizes> generators;
  for (const Group& group : groups) {
    Spec spec;
    try {
      spec = Spec::parse(group.matrix.name);
    } catch (const InputError&) {
      continue;  // a file with a colon in its name
    }
    const std::string key = spec.has("scale") ? "scale" : "n";
    const auto value = spec.has(key) ? to_integer(spec.text(key)) : std::nullopt;
    if (!value) continue;
    std::erase_if(spec.values, [&](const auto& pair) { return pair.first == key; });
    for (const std::string& ordering : group.orderings()) {
      Size& size = generators[scoped(spec.str(), group.scope(order_name(ordering, false)))][*value];
      size.label = fmt::format("{} = {}", key, with_commas(*value));
      for (size_t view = 0; view < kViews.size(); ++view) size.lines[view] = line_of(group, ordering, kViews[view]);
    }
  }
  return generators;
}

bool is_experiment(const Sizes& sizes) {
  for (size_t view = 0; view < 2; ++view) {  // the two loadings
    if (std::count_if(sizes.begin(), sizes.end(), [&](auto& size) { return size.second.lines[view].size() > 1; }) < 2)
      return false;
  }
  return true;
}

/// The six panels, and what their shared axes must hold.
struct Panels {
  std::array<Plot, kViews.size()> speed, efficiency;
  Plot legend;
  std::set<int64_t> ranks;
  std::set<double> gflops;
  double highest_percent = 100;
  bool by_capability = false;
  bool oversubscribed = false;

  void add(const Line& line, size_t view, const std::string& style, const std::string& size) {
    std::string speeds;
    std::string percents;
    for (const auto& [count, record] : line) {
      const Record& first = *line.begin()->second;
      const double seconds = *(record->*kViews[view].seconds);
      const IdealSpeedUp ideal = ideal_speed_up(*record, first);
      const double rate = *record->gflops * *record->seconds.median / seconds;
      const double share = 100 * *(first.*kViews[view].seconds) / seconds / ideal.ratio;
      speeds += fmt::format("{} {}\n", count, rate);
      percents += fmt::format("{} {}\n", count, share);
      ranks.insert(count);
      gflops.insert(rate);
      highest_percent = std::max(highest_percent, share);
      by_capability |= ideal.by_capability;
      oversubscribed |= record->oversubscribed;
    }
    speed[view].add(style, speeds, "", fmt::format("{}, {}: GFLOP/s over ranks", size, kViews[view].title));
    efficiency[view].add(style, percents, "",
                         fmt::format("{}, {}: efficiency (%) over ranks", size, kViews[view].title));
  }
};

Figure loading_figure(const Sizes& sizes) {
  Panels panels;
  Palette palette;
  const auto drawn = evenly_spaced(std::vector<std::pair<int64_t, Size>>(std::from_range, sizes), kMostSizes);
  for (const auto& [value, size] : drawn) {
    const std::string style = "linespoints lw 1.6 " + palette.marker(size.label);
    panels.legend.add_key(style, size.label);
    for (size_t view = 0; view < kViews.size(); ++view) panels.add(size.lines[view], view, style, size.label);
  }
  const int height = std::max(600, panels.legend.legend_height());
  const Frame all{kLeftMargin + 10, kFigureWidth - panels.legend.legend_width(), kBottomMargin, height - 30, height};
  const int pitch = (all.right - all.left + 50) / static_cast<int>(kViews.size());
  const int middle = kBottomMargin + 200;
  std::string commands = "set multiplot\n" + count_axis(panels.ranks);
  for (int view = 0; view < std::ssize(kViews); ++view) {
    if (panels.speed[view].empty()) continue;
    const int left = all.left + pitch * view;
    const Frame upper{left, left + pitch - 50, middle + 40, all.top, height};
    const Frame lower{left, upper.right, kBottomMargin, middle, height};
    commands +=
        fmt::format("{}{}unset xlabel\nset ylabel '{}'\nset label '{}' at {} center\n{}unset label\n", upper.commands(),
                    log_axis("y", *panels.gflops.begin() / 1.3, *panels.gflops.rbegin() * 1.3),
                    view == 0 ? "performance (GFLOP/s)" : "", kViews[view].title,
                    upper.screen((left + upper.right) / 2, height - 14), panels.speed[view].command());
    commands += fmt::format(
        "{}unset logscale y\nset ytics autofreq\nset yrange [0:{:g}]\nset xlabel 'ranks'\nset ylabel '{}'\n{}",
        lower.commands(), 1.08 * panels.highest_percent, view == 0 ? "efficiency (%)" : "",
        panels.efficiency[view].command());
  }
  return {
      fmt::format(
          "Performance is the useful flops over the time. Total time covers loading, distributing, set-up, one product "
          "and collecting y; compute time is one product without its exchange. A point is the fastest case on that "
          "many ranks. Efficiency is the speed-up over the line's first point, divided by the growth in ranks × "
          "threads.{}{}{}",
          panels.by_capability ? kCapabilityNote : "",
          panels.oversubscribed ? " Where there are more ranks than cores, only the total time is shown." : "",
          shown_of(drawn.size(), sizes.size(), "sizes, at even steps")),
      commands + all.legend_alone(panels.legend) + "unset multiplot\n", height, "performance and efficiency"};
}

}  // namespace

void add_loading(Page& page, const std::vector<Group>& groups) {
  for (const auto& [generator, sizes] : generators_of(groups)) {
    if (!is_experiment(sizes)) continue;
    page.heading(2, "Root and parallel loading of " + generator);
    page.figure(loading_figure(sizes));
  }
}

}  // namespace spmvlab::report
