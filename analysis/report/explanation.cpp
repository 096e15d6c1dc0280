#include "analysis/report/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/report/findings.hpp"
#include "analysis/report/ladder.hpp"
#include "analysis/report/summary.hpp"

namespace spmvlab::report {
namespace {

/// Details that the findings have summed up, or that few readers want.
void add_closed(Page& page, const std::string& summary, const Table& table, const std::string& note) {
  if (table.empty()) return;
  page.begin_fold(summary, false);
  page.table(table);
  page.note(note);
  page.end_fold();
}

void add_ladder(Page& page, const Group& group, bool in_full) {
  if (std::ranges::none_of(group.timed, [](const Record* record) { return ladder_of(*record).has_rungs(); })) {
    if (group.timed[0]->gflops > 0.0) page.note("No traffic ladder: no case's traffic is known.");
    return;
  }
  if (in_full) page.figure(ladder_figure(group));
  page.folded_table("Traffic, from μ_min to the counters", ladder_table(group), ladder_sources(group));
  add_closed(
      page, "What the traffic is made of", split_table(group),
      "Bytes for each entry of A. The parts up to the format's sum are counted. Simulated reloads of x and of other "
      "data add to it, and are negative where a cache further in keeps that data.");
}

Table metric_table(const Group& group) {
  Table table;
  for (const Record* record : group.timed) {
    for (const Record::Metric& metric : record->counters.metrics) {
      auto& row = table.emplace_back(naming_cells(group, *record));
      row.insert(row.end(), {{"group", metric.group},
                             {"metric", metric.name},
                             {"value", fmt::format("{:.4g}", metric.value), Cell::Kind::kNumber}});
    }
  }
  return table;
}

}  // namespace

void add_explanation(Page& page, const Group& group, bool in_full) {
  if (group.timed.empty()) return;
  for (const std::string& finding : findings(group)) page.paragraph(finding);
  add_closed(page, "Disturbed cases", disturbance_table(group),
             "Only what passed its threshold is shown. Steal time is the hypervisor's share of the CPUs, and drift is "
             "how much longer the slowest stretch of samples took than the fastest.");
  add_closed(page, "When each set-up is repaid", payback_table(group),
             fmt::format("Each kernel's fastest case, against {} on the same layout: the extra set-up over the time "
                         "that one {} saves. A slower kernel never repays it; in a tie the 95% intervals overlap.",
                         kBaselineKernel, group.step()));
  add_ladder(page, group, in_full);
  add_closed(page, "Further counter groups", metric_table(group),
             "As likwid derives them from the counters. They are not calibrated.");
}

}  // namespace spmvlab::report
