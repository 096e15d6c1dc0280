#include "analysis/report/machines.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "analysis/report/plot.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;

constexpr size_t kMostRowPixels = 1280;  // of all rows together, so that the figure fits a page

/// A machine's fastest case.
struct Entrant {
  const Group* group;
  const Record* best;
};

/// One workload on one matrix, in one ordering: an entrant for each machine that timed it.
struct Meeting {
  std::string title;
  std::vector<Entrant> entrants;

  /// The speed of a machine's best case over that of the best of all.
  double ratio(const Record& best) const {
    double least = 1;
    for (const Entrant& other : entrants) least = std::min(least, *speed_ratio(best, other.best));
    return least;
  }
};

std::vector<Meeting> meetings_of(const std::vector<Group>& groups) {
  std::vector<std::string> titles;
  std::vector<Meeting> meetings;
  for (const Group& group : groups) {
    Group anywhere = group;
    anywhere.machine.clear();
    for (const std::string& ordering : group.orderings()) {
      const std::string title = scoped(group.matrix.name, anywhere.scope(order_name(ordering, false)));
      const size_t index = add_once(titles, title);
      if (index == meetings.size()) meetings.push_back({title, {}});
      meetings[index].entrants.push_back({&group, *std::ranges::find(group.timed, ordering, &Record::ordering)});
    }
  }
  std::erase_if(meetings, [](const Meeting& meeting) { return meeting.entrants.size() < 2; });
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
      for (const auto& [group, record] : meeting.entrants) {
        if (group->machine != machine) continue;
        ++count;
        wins += meeting.ratio(*record) == 1 ? 1 : 0;
        log_sum += std::log(meeting.ratio(*record));
        cpu = record->provenance.cpu;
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
    for (const auto& [group, record] : meeting.entrants) {
      const Record& best = *record;
      table.push_back({{"matrix", meeting.title, Cell::Kind::kProse},
                       {"machine", group->machine},
                       {"best case", group->name(best), Cell::Kind::kProse},
                       {"GFLOP/s", number(best.gflops), kNumber},
                       {"time", best.gflops > 0.0 ? "" : duration(best.seconds.median), kNumber},
                       {"vs fastest", factor(meeting.ratio(*record)), kNumber},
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

Figure machines_figure(const std::vector<Meeting>& all, std::vector<std::string> machines) {
  const size_t row_pixels = 14 * machines.size() + 4;
  const auto meetings = evenly_spaced(all, std::max<size_t>(2, kMostRowPixels / row_pixels));
  std::vector<std::string> points(machines.size());
  std::vector<std::string> gaps(machines.size());
  std::set<double> speeds;
  std::string labels;
  size_t longest = 0;
  for (size_t row = 0; row < meetings.size(); ++row) {
    const std::string title = label_text(meetings[row].title);
    labels += row_label(meetings[row].title, row);
    longest = std::max(longest, characters(title));
    for (const auto& [group, record] : meetings[row].entrants) {
      const Record& best = *record;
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
  if (speeds.empty()) return Figure::left_out("No figure: the shared cases take no flops.");
  const double left = *speeds.begin() / 1.3;
  const double right = *speeds.rbegin() * 1.3;
  Plot plot;
  Palette palette;
  plot.add("lines lc rgb '#cccccc'", rules(meetings.size(), left, right), "", "the lines between the rows");
  for (size_t i = 0; i < machines.size(); ++i) {
    plot.add("lines lw 1.2 " + palette.colour(machines[i]), gaps[i], "",
             machines[i] + ", from its speed to its ceiling");
    plot.add("points lw 1.3 " + palette.marker(machines[i]), points[i], label_text(machines[i]));
  }
  const int height =
      std::max(kBottomMargin + 10 + static_cast<int>(meetings.size() * row_pixels), plot.legend_height());
  // Digits and equals signs, which fill a generator's spec, are wider than the average letter.
  const Frame frame{text_width(longest + longest / 6) + 20, kFigureWidth - plot.legend_width(), kBottomMargin,
                    height - 10, height};
  return {"Each machine's best case. The line from a point ends at that case's own ceiling." +
              shown_of(meetings.size(), all.size(), "matrices, at even steps"),
          fmt::format("{}{}{}unset ytics\nset yrange [{}:-0.5]\nset xlabel 'speed (GFLOP/s)'\n{}{}", frame.commands(),
                      frame.legend(), log_axis("x", left, right), meetings.size() - 0.5, labels, plot.command()),
          height, "best cases"};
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
    for (const auto& [group, record] : meeting.entrants) add_once(machines, group->machine);
  }
  page.table(summary_table(meetings, machines));
  page.figure(machines_figure(meetings, machines));
  page.folded_table(
      "Matrix by matrix", meeting_table(meetings),
      "The ceiling, the bandwidth of its level and the peak are those of the cores that the best case used.");
}

}  // namespace spmvlab::report
