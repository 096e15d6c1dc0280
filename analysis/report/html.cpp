// What the report says, and in what order.
#include "analysis/report/html.hpp"

#include <fmt/core.h>

#include "analysis/report/figures.hpp"
#include "analysis/report/loading.hpp"
#include "analysis/report/machines.hpp"
#include "analysis/report/page.hpp"
#include "analysis/report/power.hpp"
#include "analysis/report/provenance.hpp"
#include "analysis/report/ranks.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

using namespace report;

std::string anchor(size_t group) { return fmt::format("matrix-{}", group + 1); }

void add_answer(Page& page, const std::vector<Group>& groups) {
  page.paragraph(fmt::format("Cases: {}.", tally(groups)));
  page.heading(2, "The fastest on each matrix");
  std::vector<Page::RowExtras> extras;
  Cases winners;
  for (const Group& group : groups) {
    extras.push_back({anchor(extras.size()), group.timed.empty() ? verdict(group) : tuning_note(group)});
    if (!group.timed.empty()) winners.push_back(group.timed[0]);
  }
  page.table(answer_table(groups), extras);
  if (winners.empty()) return;
  page.note(
      fmt::format("A layout is ranks × threads. A tie means that the 95% intervals overlap. {} is taken on the same "
                  "layout. The ceiling is the case's own roofline bound. {}",
                  kBaselineKernel, any_oversubscribed(winners) ? kOversubscribedNote : ""));
}

void add_race(Page& page, const Race& race, Palette& palette) {
  page.heading(2, race.title());
  page.table(race_summary_table(race));
  page.table(race_table(race));
  page.note(
      "A ratio above 1 means that spmvlab is faster. Ours is auto where it was timed, and otherwise the best built-in "
      "kernel. A few-valued matrix is a pattern or has constant coefficients, which a format can exploit.");
  page.figure(profile_figure(race, palette));
}

void add_cases(Page& page, const Group& group) {
  std::vector<Page::RowExtras> extras;
  extras.reserve(group.timed.size());
  for (const Record* record : group.timed) {
    extras.push_back({.anchor = "", .remark = record->chosen.empty() ? "" : "chose " + choices(*record)});
  }
  page.folded_table(
      counted(group.timed.size(), "timed case", "timed cases"), case_table(group, false),
      fmt::format(
          "Time is that of one {}. μ is 8-byte words moved for each flop: the least that the values and vectors need, "
          "what the format moves, and what counters saw.",
          group.timed[0]->workload == "power" ? "iteration" : "product"),
      extras);
}

void add_matrix(Page& page, const Group& group, const std::string& anchor, Palette& palette,
                DrawnPlacements& placements) {
  page.heading(2, group.title(), anchor);
  page.note(group.shape());
  page.paragraph(verdict(group));
  if (!group.timed.empty()) {
    page.figure(roofline_figure(group, palette));
    for (Figure& figure : kind_roofline_figures(group, palette)) page.figure(std::move(figure));
    for (Figure& figure : comparison_figures(group, palette)) page.figure(std::move(figure));
    page.figure(scaling_figure(group, palette));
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
  add_ranks(page, group, placements);
}

}  // namespace

void write_report(const std::vector<Record>& records, const std::filesystem::path& file) {
  Page page("spmvlab report");
  if (records.empty()) {
    page.paragraph("There are no records.");
  } else {
    // Styles are dealt in the sweep's order, so that they do not change with the ranking from run to run.
    // The peers' libraries come first: their lines in a profile must differ in colour.
    Palette palette;
    for (const Record& record : records) {
      if (record.origin == "peer") palette.colour(kernel_name(record));
    }
    for (const Record& record : records) palette.colour(record.kernel);

    const auto groups = group_records(records);
    add_answer(page, groups);
    add_loading(page, groups);
    add_machines(page, groups);
    for (const Race& race : find_races(groups)) add_race(page, race, palette);
    DrawnPlacements placements;
    for (size_t i = 0; i < groups.size(); ++i) add_matrix(page, groups[i], anchor(i), palette, placements);
    add_provenance(page, records);
  }
  write_file(file, page.render());
}

}  // namespace spmvlab
