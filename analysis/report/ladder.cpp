#include "analysis/report/ladder.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "analysis/models/traffic.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;
constexpr size_t kMostNames = 3;

Measured per_entry(const Record& record, Measured bytes) {
  const auto size = product_size(record);
  return bytes && size && size->values > 0 ? Measured(*bytes / size->values) : std::nullopt;
}

/// A fixed number of decimals, so that the parts of a sum line up.
std::string amount(Measured bytes) {
  if (!bytes) return "";
  return fmt::format("{:.2f}", std::abs(*bytes) < 0.005 ? 0 : *bytes);
}

Cell rung(const char* heading, Measured bytes) { return {heading, bytes ? amount(bytes) : "–", kNumber}; }

std::string sampling(std::optional<int> one_in) {
  if (!one_in) return "";
  return *one_in == 1 ? "all" : fmt::format("1/{}", *one_in);
}

std::vector<Cell> ladder_row(const Group& group, const Record& record, const std::set<std::string>& levels) {
  const Ladder ladder = ladder_of(record);
  std::vector<Cell> row = naming_cells(group, record);
  row.insert(row.end(), {rung("μ_min", ladder.least),
                         rung("format", ladder.format),
                         rung("simulated", ladder.simulated),
                         rung("measured", ladder.measured),
                         {"held in", holding_level(record).value_or("")},
                         {"α", amount(record.traffic.alpha), kNumber}});
  for (const std::string& name : levels) {
    const auto level = std::ranges::find(record.traffic.levels, name, &Record::Level::level);
    const bool known = level != record.traffic.levels.end();
    row.push_back({name, known ? amount(per_entry(record, level->read_bytes + level->written_bytes)) : "", kNumber});
  }
  row.insert(row.end(), {{"sets", sampling(record.traffic.simulated_one_in), kNumber},
                         {"calibration", factor(record.counters.calibration), kNumber}});
  return row;
}

std::string why_unsimulated(const Record& record) {
  if (record.origin != "builtin") return "only built-in kernels can be replayed";
  if (bound_by_peak(record)) return "the accesses of BLAS are not known";
  return "the run recorded no simulation";
}

std::string why_uncounted(const Record&) { return "the kernel does not say what it moves"; }

/// "No simulated bytes for mkl: …", once for each reason.
std::string gaps(const Group& group, const char* name, Measured Ladder::* bytes, std::string (*why)(const Record&)) {
  std::map<std::string, Cases> by_reason;
  for (const Record* record : group.timed) {
    if (!(ladder_of(*record).*bytes)) by_reason[why(*record)].push_back(record);
  }
  std::string text;
  for (const auto& [reason, cases] : by_reason) {
    std::vector<std::string> names;
    for (const Record* record : cases) names.push_back(group.name(*record));
    const std::string whose = cases.size() == group.timed.size() ? "" : " for " + listed(names, kMostNames);
    text += fmt::format(" No {} bytes{}: {}{}", name, whose, reason, reason.ends_with('.') ? "" : ".");
  }
  return text;
}

}  // namespace

Measured reloads_from(const Record& record, const Record::Level& level) {
  const Measured once = record.traffic.split.x;
  return once ? per_entry(record, level.x_bytes - *once) : std::nullopt;
}

Text holding_level(const Record& record) {
  if (record.traffic.level || record.roofline.level == "compute") return record.traffic.level;
  return record.roofline.level;  // with no simulation, the level that holds the data is the one that binds
}

std::string why_unmeasured(const Record& record) {
  const Record::Counters& counters = record.counters;
  if (record.traffic.measured_bytes) return "counters see main memory only";
  if (counters.status == "untrusted")
    return "the counters are untrusted" + (counters.reason ? ", as " + *counters.reason : "");
  return counters.reason.value_or("counters are " + counters.status);
}

Ladder ladder_of(const Record& record) {
  const Record::Traffic& traffic = record.traffic;
  const Record::Split& split = traffic.split;
  Ladder ladder;
  if (const auto size = product_size(record); size && traffic.mu_min) {
    ladder.least = per_entry(record, *traffic.mu_min * kWordBytes * size->useful_flops());
  }
  ladder.format = per_entry(record, traffic.format_bytes);
  ladder.simulated = per_entry(record, traffic.simulated_bytes);
  ladder.measured = per_entry(record, traffic.measured_bytes);
  const Measured vectors = split.x && split.y ? Measured(*split.x + *split.y) : std::nullopt;
  ladder.parts = {split.values, split.indices, split.padding, vectors, split.write_allocate, split.buffers};
  for (Measured& part : ladder.parts) part = per_entry(record, part);
  for (const Record::Level& level : traffic.levels) {
    if (level.level == traffic.level) ladder.reloads = reloads_from(record, level);
  }
  if (ladder.simulated && ladder.format && ladder.reloads) {
    ladder.other = *ladder.simulated - *ladder.format - *ladder.reloads;
  }
  return ladder;
}

Table ladder_table(const Group& group) {
  std::set<std::string> levels;  // L2, L3, memory: the alphabet has them from the inside out
  for (const Record* record : group.timed) {
    for (const Record::Level& level : record->traffic.levels) levels.insert(level.level);
  }
  Table table;
  table.reserve(group.timed.size());
  for (const Record* record : group.timed) table.push_back(ladder_row(group, *record, levels));
  return without_empty_columns(table);
}

Table split_table(const Group& group) {
  Table table;
  for (const Record* record : group.timed) {
    const Ladder ladder = ladder_of(*record);
    if (!ladder.parts[0]) continue;
    auto& row = table.emplace_back(naming_cells(group, *record));
    for (size_t i = 0; i < kFormatParts.size(); ++i) row.push_back({kFormatParts[i], amount(ladder.parts[i]), kNumber});
    row.insert(row.end(), {rung("format", ladder.format),
                           {"reloads of x", amount(ladder.reloads), kNumber},
                           {"other", amount(ladder.other), kNumber},
                           {"simulated", amount(ladder.simulated), kNumber}});
  }
  return without_empty_columns(table);
}

std::string ladder_sources(const Group& group) {
  const auto any = [&](const auto& has) { return std::ranges::any_of(group.timed, has); };
  std::string text = fmt::format(
      "Bytes for each entry of A in one {}, over all ranks. μ_min is the model: each value of A and of the vectors "
      "once. Format bytes are counted from what the format stores, with x read once",
      group.step());
  text += any([](auto* r) { return r->origin != "builtin" && r->traffic.format_bytes; })
              ? "; those of a peer or plug-in are as it states them."
              : ".";
  if (any([](auto* r) { return !r->traffic.levels.empty(); })) {
    text +=
        " Simulated bytes come from replaying the product through the given share of the caches' sets. They are the "
        "traffic of the level that holds the working set. α, the words of x from that level for each entry and vector, "
        "and the columns named after levels are simulated too.";
    if (any([](auto* r) { return r->traffic.simulated_bytes && r->traffic.level == "L1"; })) {
      text += " L1's own traffic is not simulated: for a case held there, the format bytes stand in.";
    }
  }
  if (any([](auto* r) { return r->traffic.measured_bytes.has_value(); })) {
    text += " Measured bytes come from counters, which see main memory only.";
    if (any([](auto* r) { return r->traffic.measured_bytes && !r->counters.calibration; })) {
      text += " Those with no calibration were never checked.";
    }
  }
  if (any([](auto* r) { return r->counters.calibration.has_value(); })) {
    text += " The calibration is what the counters read on a kernel of known traffic, over that traffic.";
  }
  return text + gaps(group, "format", &Ladder::format, why_uncounted) +
         gaps(group, "simulated", &Ladder::simulated, why_unsimulated) +
         gaps(group, "measured", &Ladder::measured, why_unmeasured);
}

}  // namespace spmvlab::report
