#include "analysis/report/machines.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "analysis/report/plot.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;

/// One workload on one matrix: a group for each machine that timed it.
struct Meeting {
  std::string title;
  std::vector<const Group*> groups;

  /// The speed of a machine's best case over that of the best of all.
  double ratio(const Group& group) const {
    double least = 1;
    for (const Group* other : groups) least = std::min(least, *speed_ratio(*group.timed[0], other->timed[0]));
    return least;
  }
};

std::vector<Meeting> meetings_of(const std::vector<Group>& groups) {
  std::vector<std::string> titles;
  std::vector<Meeting> meetings;
  for (const Group& group : groups) {
    if (group.timed.empty()) continue;
    const std::string title =
        group.matrix.name + (group.scope == group.machine ? "" : " (" + group.timed[0]->workload + ")");
    const size_t index = add_once(titles, title);
    if (index == meetings.size()) meetings.push_back({title, {}});
    meetings[index].groups.push_back(&group);
  }
  std::erase_if(meetings, [](const Meeting& meeting) { return meeting.groups.size() < 2; });
  return meetings;
}

Table summary_table(const std::vector<Meeting>& meetings, const std::vector<std::string>& machines) {
  Table table;
  for (const std::string& machine : machines) {
    int count = 0;
    int wins = 0;
    double log_sum = 0;
    std::string cpu;
    for (const Meeting& meeting : meetings) {
      for (const Group* group : meeting.groups) {
        if (group->machine != machine) continue;
        ++count;
        wins += meeting.ratio(*group) == 1 ? 1 : 0;
        log_sum += std::log(meeting.ratio(*group));
        cpu = group->timed[0]->provenance.cpu;
      }
    }
    table.push_back({{"machine", machine},
                     {"CPU", cpu, Cell::Kind::kProse},
                     {"fastest on", fmt::format("{} of {}", wins, count), kNumber},
                     {"vs fastest, geometric mean", factor(std::exp(log_sum / count)), kNumber}});
  }
  return without_empty_columns(table);
}

Table meeting_table(const std::vector<Meeting>& meetings) {
  Table table;
  for (const Meeting& meeting : meetings) {
    for (const Group* group : meeting.groups) {
      const Record& best = *group->timed[0];
      table.push_back({{"matrix", group == meeting.groups[0] ? meeting.title : "", Cell::Kind::kProse},
                       {"machine", group->machine},
                       {"best case", group->name(best), Cell::Kind::kProse},
                       {"GFLOP/s", number(best.gflops), kNumber},
                       {"vs fastest", factor(meeting.ratio(*group)), kNumber},
                       {"ceiling (GFLOP/s)", number(best.roofline.bound_gflops), kNumber},
                       {"of ceiling", percent(best.roofline.efficiency), kNumber},
                       {"level", best.roofline.level.value_or("")},
                       {"GB/s", number(best.roofline.gbytes_per_second), kNumber},
                       {"peak (GFLOP/s)", number(best.roofline.peak_gflops), kNumber}});
    }
  }
  return without_empty_columns(table);
}

/// The lines between the rows.
std::string rules(size_t rows, double left, double right) {
  std::string lines;
  for (size_t row = 1; row < rows; ++row) lines += fmt::format("{0} {2}\n{1} {2}\n\n", left, right, row - 0.5);
  return lines;
}

Figure machines_figure(const std::vector<Meeting>& meetings, std::vector<std::string> machines) {
  std::vector<std::string> points(machines.size());
  std::vector<std::string> gaps(machines.size());
  std::set<double> speeds;
  std::string labels;
  size_t longest = 0;
  for (size_t row = 0; row < meetings.size(); ++row) {
    const std::string title = label_text(meetings[row].title);
    labels += row_label(title, row);
    longest = std::max(longest, characters(title));
    for (const Group* group : meetings[row].groups) {
      const Record& best = *group->timed[0];
      if (!(best.gflops > 0.0)) continue;
      const size_t index = add_once(machines, group->machine);
      const double y = row + 0.7 * ((index + 0.5) / machines.size() - 0.5);
      points[index] += fmt::format("{} {}\n", *best.gflops, y);
      speeds.insert(*best.gflops);
      if (const Measured bound = best.roofline.bound_gflops; bound > 0.0) {
        const double reach = 0.25 / machines.size();
        gaps[index] +=
            fmt::format("{0} {2}\n{1} {2}\n{1} {3}\n{1} {4}\n\n", *best.gflops, *bound, y, y - reach, y + reach);
        speeds.insert(*bound);
      }
    }
  }
  if (speeds.empty()) return Figure::left_out("No figure: the shared matrices have no entries.");
  const double left = *speeds.begin() / 1.3;
  const double right = *speeds.rbegin() * 1.3;
  Plot plot;
  Palette palette;
  plot.add("lines lc rgb '#cccccc'", rules(meetings.size(), left, right));
  for (size_t i = 0; i < machines.size(); ++i) {
    plot.add("lines lw 1.2 " + palette.colour(machines[i]), gaps[i]);
    plot.add("points lw 1.3 " + palette.marker(machines[i]), points[i], label_text(machines[i]));
  }
  const int height = std::max(kBottomMargin + 10 + static_cast<int>(meetings.size() * (14 * machines.size() + 4)),
                              plot.legend_height());
  const Frame frame{text_width(longest) + 20, kFigureWidth - plot.legend_width(), kBottomMargin, height - 10, height};
  return {"Each machine's best case. The line from a point ends at that case's own ceiling.",
          fmt::format("{}{}{}unset ytics\nset yrange [{}:-0.5]\nset xlabel 'speed (GFLOP/s)'\n{}{}", frame.commands(),
                      frame.legend(), log_axis("x", left, right), meetings.size() - 0.5, labels, plot.command()),
          height};
}

}  // namespace

void add_machines(Page& page, const std::vector<Group>& groups) {
  if (std::all_of(groups.begin(), groups.end(), [&](auto& group) { return group.machine == groups[0].machine; }))
    return;
  page.heading(2, "The machines compared");
  const auto meetings = meetings_of(groups);
  if (meetings.empty()) {
    page.note("No matrix was timed on more than one machine.");
    return;
  }
  std::vector<std::string> machines;
  for (const Meeting& meeting : meetings) {
    for (const Group* group : meeting.groups) add_once(machines, group->machine);
  }
  page.table(summary_table(meetings, machines));
  page.figure(machines_figure(meetings, machines));
  page.folded_table(
      "Matrix by matrix", meeting_table(meetings),
      "The ceiling, the bandwidth of its level and the peak are those of the cores that the best case used.");
}

}  // namespace spmvlab::report
