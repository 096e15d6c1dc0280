#include "analysis/report/tables.hpp"

#include <fmt/core.h>

#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;
constexpr auto kProse = Cell::Kind::kProse;
constexpr double kBytesPerWord = 8;

std::string range(Interval interval, std::string (*show)(Measured)) {
  return interval.low < interval.high ? show(interval.low) + "–" + show(interval.high) : "";
}

/// A product with no flops has only a time.
bool has_flops(const Record& record) { return record.gflops > 0.0; }

std::vector<Cell> main_cells(const Group& group, const Record& record, bool brief) {
  std::vector<Cell> row = naming_cells(group, record);
  const bool flops = has_flops(record);
  row.insert(row.end(),
             {{"time", flops && brief ? "" : duration(record.seconds.median), kNumber},
              {"GFLOP/s", flops ? number(record.gflops) : "", kNumber},
              {"95% interval", flops ? range(gflops_of(record), number) : range(seconds_of(record), duration), kNumber},
              {fmt::format("vs {}", kBaselineKernel), factor(baseline_ratio(group, record)), kNumber},
              {"of ceiling", flops ? percent(record.roofline.efficiency) : "", kNumber},
              {"level", record.roofline.level.value_or("")},
              {"imbalance", brief && record.ranks > 1 ? factor(record.balance.imbalance) : "", kNumber}});
  return row;
}

std::vector<Cell> details(const Group& group, const Record& record, bool scales) {
  const Measured intensity = record.intensity.format;
  return {{"speed-up", scales ? factor(speed_up(group, record)) : "", kNumber},
          {"μ_min", number(record.traffic.mu_min), kNumber},
          {"μ format", intensity > 0.0 ? number(1 / (kBytesPerWord * *intensity)) : "", kNumber},
          {"μ measured", record.traffic.mu_measured ? number(record.traffic.mu_measured) : "–", kNumber},
          {"set-up", duration(record.setup_seconds), kNumber},
          {"ISA", record.isa.value_or("")}};
}

std::vector<Cell> answer_row(const Group& group) {
  const Record none;
  const bool timed = !group.timed.empty();
  const Record& best = timed ? *group.timed[0] : none;
  const Record* next = group.timed.size() > 1 ? group.timed[1] : nullptr;
  return {{"matrix", group.title(), kProse},
          {"kernel", best.kernel},
          {"layout", timed ? group.where(best) : ""},
          {"GFLOP/s", has_flops(best) ? number(best.gflops) : "", kNumber},
          {"lead", lead(group), kNumber},
          {"runner-up", next != nullptr ? group.name(*next) : "", kProse},
          {fmt::format("vs {}", kBaselineKernel), factor(baseline_ratio(group, best)), kNumber},
          {"of ceiling", has_flops(best) ? percent(best.roofline.efficiency) : "", kNumber},
          {"level", best.roofline.level.value_or("")}};
}

std::string kernel_and_layout(const Record& record) { return record.kernel + " " + marked_layout(record); }

}  // namespace

Table without_empty_columns(Table table) {
  for (size_t column = table.empty() ? 0 : table[0].size(); column-- > 1;) {
    if (std::all_of(table.begin(), table.end(), [&](const auto& row) { return row[column].text.empty(); })) {
      for (auto& row : table) row.erase(row.begin() + column);
    }
  }
  return table;
}

std::vector<Cell> naming_cells(const Group& group, const Record& record) {
  std::vector<Cell> row = {{"kernel", record.kernel}, {"layout", marked_layout(record)}};
  for (const Axis& axis : group.axes) row.push_back({axis.name, axis.value(record)});
  return row;
}

Table answer_table(const std::vector<Group>& groups) {
  Table table;
  for (const Group& group : groups) table.push_back(answer_row(group));
  return without_empty_columns(table);
}

Table case_table(const Group& group, bool brief) {
  const bool scales = group.layouts().size() > 1;
  Table table;
  for (const Record* record : group.timed) {
    auto& row = table.emplace_back(main_cells(group, *record, brief));
    if (brief) continue;
    for (Cell& cell : details(group, *record, scales)) row.push_back(std::move(cell));
  }
  return without_empty_columns(table);
}

Table race_table(const Race& race) {
  Table table;
  for (const Heat& heat : race.heats) {
    const bool ran = heat.ours != nullptr;
    table.push_back({{"matrix", heat.group->matrix.name},
                     {"values", heat.group->matrix.few_values == true ? "few" : ""},
                     {"ours", ran ? kernel_and_layout(*heat.ours) : "not timed"},
                     {"GFLOP/s", ran ? number(heat.ours->gflops) : "", kNumber},
                     {"best peer", kernel_and_layout(*heat.best_peer)},
                     {"GFLOP/s", number(heat.best_peer->gflops), kNumber},
                     {"ratio", factor(heat.ratio()), kNumber},
                     {"", ran && tied(*heat.ours, *heat.best_peer) ? "tie" : ""}});
  }
  return without_empty_columns(table);
}

Table race_summary_table(const Race& race) {
  Table table;
  for (const bool with_few_values : {true, false}) {
    const RatioSummary summary = race.summary(with_few_values);
    table.push_back({{"ratios", with_few_values ? "all" : "without few-valued matrices"},
                     {"matrices", fmt::format("{} of {}", summary.matrices, race.heats.size()), kNumber},
                     {"geometric mean", factor(summary.geometric_mean), kNumber},
                     {"minimum", factor(summary.minimum), kNumber}});
  }
  return table;
}

}  // namespace spmvlab::report
