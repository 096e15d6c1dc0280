#include "analysis/report/tables.hpp"

#include <fmt/core.h>

#include "analysis/models/traffic.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;
constexpr auto kProse = Cell::Kind::kProse;
constexpr const char* kItemRate = "million items/s";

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
              {kItemRate, number(million_items_a_second(record)), kNumber},
              {fmt::format("vs {}", kBaselineKernel), factor(baseline_ratio(group, record)), kNumber},
              {"of ceiling", flops ? percent(record.roofline.efficiency) : "", kNumber},
              {"level", group.shuffles() ? "" : record.roofline.level.value_or("")},
              {"imbalance", brief && record.ranks > 1 ? factor(record.balance.imbalance) : "", kNumber}});
  return row;
}

std::vector<Cell> details(const Group& group, const Record& record, bool scales) {
  const Measured intensity = record.intensity.format;
  const char* unmeasured = group.shuffles() ? "" : "–";
  return {{"speed-up", scales ? factor(speed_up(group, record)) : "", kNumber},
          {"μ_min", number(record.traffic.mu_min), kNumber},
          {"μ format", intensity > 0.0 ? number(1 / (kWordBytes * *intensity)) : "", kNumber},
          {"μ measured", record.traffic.mu_measured ? number(record.traffic.mu_measured) : unmeasured, kNumber},
          {"set-up", duration(record.setup_seconds), kNumber},
          {"ISA", record.isa.value_or("")}};
}

std::vector<Cell> answer_row(const Group& group, const char* heading) {
  const Record none;
  const bool timed = !group.timed.empty();
  const Record& best = timed ? *group.timed[0] : none;
  const Record* next = group.timed.size() > 1 ? group.timed[1] : nullptr;
  return {{heading, group.title(), kProse},
          {"kernel", best.kernel},
          {"layout", timed ? group.where(best) : ""},
          {"GFLOP/s", has_flops(best) ? number(best.gflops) : "", kNumber},
          {"time", has_flops(best) ? "" : duration(best.seconds.median), kNumber},
          {kItemRate, number(million_items_a_second(best)), kNumber},
          {"lead", lead(group), kNumber},
          {"runner-up", next != nullptr ? group.name(*next) : "", kProse},
          {fmt::format("vs {}", kBaselineKernel), factor(baseline_ratio(group, best)), kNumber},
          {"of ceiling", has_flops(best) ? percent(best.roofline.efficiency) : "", kNumber},
          {"level", group.shuffles() ? "" : best.roofline.level.value_or("")}};
}

std::string kernel_and_layout(const Record& record) { return record.kernel + " " + marked_layout(record); }

/// The rows of each race, after its k if there are several.
Table joined(std::span<const Race> races, Table (*rows_of)(const Race&)) {
  Table table;
  for (const Race& race : races) {
    const Group& group = *race.heats[0].group;
    for (auto& row : rows_of(race)) {
      if (races.size() > 1) row.insert(row.begin(), {"k", group.k > 0 ? std::to_string(group.k) : "n", kNumber});
      table.push_back(std::move(row));
    }
  }
  return without_empty_columns(table);
}

Table heat_rows(const Race& race) {
  Table table;
  for (const Heat& heat : race.heats) {
    const bool ran = heat.ours != nullptr;
    const bool dense = heat.group->dense();
    table.push_back({{"matrix", heat.group->matrix.name},
                     {"values", !dense && heat.group->matrix.few_values == true ? "few" : ""},
                     {"ours", ran ? kernel_and_layout(*heat.ours) : "not timed"},
                     {"mapping", ran && dense ? heat.ours->mapping : ""},
                     {"GFLOP/s", ran ? number(heat.ours->gflops) : "", kNumber},
                     {"best peer", kernel_and_layout(*heat.best_peer)},
                     {"GFLOP/s", number(heat.best_peer->gflops), kNumber},
                     {"ratio", factor(heat.ratio()), kNumber},
                     {"", ran && tied(*heat.ours, *heat.best_peer) ? "tie" : ""}});
  }
  return table;
}

Table summary_rows(const Race& race) {
  Table table;
  for (const bool with_few_values : {true, false}) {
    if (!with_few_values && race.heats[0].group->dense()) break;
    const RatioSummary summary = race.summary(with_few_values);
    table.push_back({{"ratios", with_few_values ? "all" : "without few-valued matrices"},
                     {"matrices", fmt::format("{} of {}", summary.matrices, race.heats.size()), kNumber},
                     {"geometric mean", factor(summary.geometric_mean), kNumber},
                     {"minimum", factor(summary.minimum), kNumber}});
  }
  return table;
}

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
  const char* heading = std::ranges::all_of(groups, &Group::shuffles) ? "size" : "matrix";
  for (const Group& group : groups) table.push_back(answer_row(group, heading));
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

Table race_table(std::span<const Race> races) { return joined(races, heat_rows); }

Table race_summary_table(std::span<const Race> races) { return joined(races, summary_rows); }

}  // namespace spmvlab::report
