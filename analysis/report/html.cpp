// What the report says, and in what order.
#include "analysis/report/html.hpp"

#include <fmt/core.h>

#include <iterator>
#include <map>
#include <set>

#include "analysis/report/explanation.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/report/loading.hpp"
#include "analysis/report/machines.hpp"
#include "analysis/report/page.hpp"
#include "analysis/report/power.hpp"
#include "analysis/report/provenance.hpp"
#include "analysis/report/ranks.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/range.hpp"

namespace spmvlab {
namespace {

using namespace report;

/// What the matrices' sections share, so that a browser can still open the page of a large sweep.
constexpr int64_t kMostFigures = 600;
constexpr size_t kMostRaceSections = 6;
constexpr size_t kMostFoldedProfiles = 60;

std::string anchor(size_t group) { return fmt::format("matrix-{}", group + 1); }

/// Styles are dealt in the sweep's order, so that they do not change with the ranking from run to run.
/// The peers' libraries come first: their lines in a profile must differ in colour.
Palette palette_for(const std::vector<Group>& groups) {
  std::map<const Record*, std::string> series;
  for (const Group& group : groups) {
    for (const Record* record : group.timed) series[record] = group.series(*record);
  }
  Palette palette;
  for (const auto& [record, name] : series) {
    if (record->origin == "peer") palette.colour(kernel_name(*record));
  }
  for (const auto& [record, name] : series) palette.colour(name);
  return palette;
}

void add_answer(Page& page, const std::vector<Group>& groups) {
  page.paragraph(fmt::format("Cases: {}.", tally(groups)));
  page.heading(
      2, std::ranges::all_of(groups, &Group::shuffles) ? "The fastest at each size" : "The fastest on each matrix");
  std::vector<Page::RowExtras> extras;
  Cases winners;
  bool baseline = false;
  for (const Group& group : groups) {
    extras.push_back({anchor(extras.size()), group.timed.empty() ? verdict(group) : tuning_note(group)});
    if (group.timed.empty()) continue;
    winners.push_back(group.timed[0]);
    baseline |= baseline_ratio(group, *group.timed[0]).has_value();
  }
  page.table(answer_table(groups), extras);
  if (winners.empty()) return;
  std::string note = "A layout is ranks × threads. A tie means that the 95% intervals overlap.";
  if (baseline) note += fmt::format(" {} is taken on the same layout and in the same ordering.", kBaselineKernel);
  if (std::ranges::any_of(winners, [](const Record* record) { return !nearness(*record).empty(); }))
    note += " The ceiling is the case's own roofline bound.";
  if (any_oversubscribed(winners)) note += fmt::format(" {}", kOversubscribedNote);
  page.note(note);
}

void add_race(Page& page, std::span<const Race> races, const std::string& prefix, Palette& palette) {
  const Group& group = *races[0].heats[0].group;
  page.table(race_summary_table(races));
  page.table(race_table(races));
  page.note(fmt::format("A ratio above 1 means that spmvlab is faster. {}",
                        group.dense()
                            ? "Each side has its fastest layout and mapping."
                            : "Ours is auto where it was timed, and otherwise the best built-in kernel. A few-valued "
                              "matrix is a pattern or has constant coefficients, which a format can exploit."));
  if (races.size() > 1 || group.dense()) return;
  Figure figure = profile_figure(races[0], palette);
  figure.name = prefix + figure.name;
  page.figure(std::move(figure));
}

/// A sweep over many layouts has a race for each number of cores, and these would bury the matrices.
void add_races(Page& page, const std::vector<Group>& groups, Palette& palette) {
  const auto all_races = find_races(groups);
  const auto runs = across_k(all_races);
  for (size_t i = 0; i < runs.size(); ++i) {
    const std::string title = runs[i][0].title(runs[i].size() == 1);
    if (i < kMostRaceSections) {
      page.heading(2, title);
      add_race(page, runs[i], "", palette);
      continue;
    }
    if (i == kMostRaceSections) {
      page.heading(2, "Other races");
      page.note(fmt::format("The HTML report has {} against the best peer here.",
                            counted(runs.size() - i, "more race", "more races")));
      page.limit_figures(kMostFoldedProfiles);
    }
    page.begin_fold(title, false);
    add_race(page, runs[i], title + " ", palette);
    page.end_fold();
  }
}

void add_cases(Page& page, const Group& group) {
  std::vector<Page::RowExtras> extras;
  extras.reserve(group.timed.size());
  for (const Record* record : group.timed) {
    extras.push_back({.anchor = "", .remark = record->chosen.empty() ? "" : "chose " + choices(*record)});
  }
  std::string note = fmt::format("Time is that of one {}.", group.step());
  if (!group.shuffles()) {
    note +=
        " μ is 8-byte words moved for each flop: the least that the values and vectors need, what the format "
        "moves, and what counters saw.";
  }
  page.folded_table(counted(group.timed.size(), "timed case", "timed cases"), case_table(group, false), note, extras);
}

void add_figures(Page& page, const Group& group, Palette& shared) {
  const auto [drawn, left_out] = fastest_series(group);
  Palette own;  // the shared one would run out of markers
  Palette& palette = left_out.empty() ? shared : own;
  if (!group.shuffles()) {
    std::vector<Figure> figures = {roofline_figure(drawn, palette)};
    std::ranges::move(kind_roofline_figures(drawn, palette), std::back_inserter(figures));
    std::ranges::move(comparison_figures(drawn, palette), std::back_inserter(figures));
    for (Figure& figure : figures) {
      if (!figure.commands.empty()) figure.caption += left_out;
      page.figure(std::move(figure));
    }
  }
  page.figure(scaling_figure(group, palette));
}

/// Only a group that is shown `in_full` has figures.
void add_group(Page& page, const Group& group, bool in_full, Palette& palette, DrawnPlacements& placements) {
  page.paragraph(verdict(group));
  add_explanation(page, group, in_full);
  if (!group.timed.empty()) {
    if (in_full) add_figures(page, group, palette);
    if (any_oversubscribed(group.timed)) page.note(kOversubscribedNote);
    add_cases(page, group);
  }
  Table untimed;
  for (const auto& [status, cases, reason] : omissions(group)) {
    untimed.push_back(
        {{"not timed", status}, {"cases", cases, Cell::Kind::kProse}, {"reason", reason, Cell::Kind::kProse}});
  }
  page.table(untimed);
  add_power(page, group, palette);
  page.begin_detail();
  if (in_full) add_ranks(page, group, placements);
  page.end_detail();
}

void add_families(Page& page, const std::vector<Group>& groups, Palette& palette) {
  DrawnPlacements placements;
  std::set<std::string> portrayed;
  const auto families = families_of(groups);
  const size_t shown_before = page.figures_shown();
  for (auto to_come = std::ssize(families); const Family family : families) {
    const Group* largest = family.data();
    for (const Group& group : family) {
      if (!group.timed.empty()) largest = &group;
    }
    const bool alone = family.size() == 1;
    page.heading(2, family_title(family), alone ? anchor(largest - groups.data()) : "");
    page.limit_figures(ceil_div(kMostFigures - static_cast<int64_t>(page.figures_shown() - shown_before), to_come--));
    if (alone || !largest->shuffles()) page.note(largest->shape());
    if (portrayed.insert(largest->matrix.name).second) page.figure(portrait_figure(largest->matrix.name, groups));
    if (!largest->timed.empty()) {
      if (largest->workload == "spmm") page.figure(vectors_figure(family, *largest->timed[0], palette));
      if (largest->shuffles()) page.figure(shuffle_figure(family));
    }
    for (const Group& group : family) {
      if (!alone) {
        page.heading(3, group.shuffles() ? counted(group.matrix.rows, "item", "items") : fmt::format("k = {}", group.k),
                     anchor(&group - groups.data()));
      }
      add_group(page, group, &group == largest, palette, placements);
    }
  }
}

}  // namespace

void write_report(const std::vector<Record>& records, const std::filesystem::path& file) {
  write_report(records, PageFiles{file});
}

void write_report(const std::vector<Record>& records, const PageFiles& files) {
  Page page("spmvlab report");
  if (records.empty()) {
    page.paragraph("There are no records.");
  } else {
    const auto groups = group_records(records);
    Palette palette = palette_for(groups);
    add_answer(page, groups);
    add_loading(page, groups);
    add_machines(page, groups);
    add_races(page, groups, palette);
    add_families(page, groups, palette);
    add_provenance(page, records);
  }
  page.write(files);
}

}  // namespace spmvlab
