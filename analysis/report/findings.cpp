#include "analysis/report/findings.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "analysis/report/diagnosis.hpp"
#include "analysis/report/ladder.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr auto kNumber = Cell::Kind::kNumber;
constexpr size_t kMostRemedies = 2;
constexpr size_t kMostNames = 2;

std::string bandwidth_text(const Record& record, const std::string& level) {
  const Record::Roofline& roofline = record.roofline;
  const std::string text = level.empty() ? "Bandwidth bounds it" : fmt::format("The bandwidth of {} bounds it", level);
  if (!roofline.gbytes_per_second) return fmt::format("{}: it reaches {}.", text, nearness(record));
  return fmt::format("{}: it moves {} of {} GB/s, by {} bytes.", text,
                     number(*roofline.efficiency * *roofline.gbytes_per_second), number(roofline.gbytes_per_second),
                     roofline.basis.value_or("format"));
}

std::string unexplained_text(const Record& record, Measured loads) {
  std::vector<std::string> facts = {"it reaches " + nearness(record)};
  if (loads) facts[0] += fmt::format(" and {} of the cores' rate of indexed loads", percent(loads));
  if (!record.traffic.levels.empty()) {
    facts.emplace_back("the simulation finds few scattered reloads of x");
  } else if (record.workload != "gemm" && record.workload != "gemv" && holding_level(record) != "L1") {
    facts.emplace_back("reloads of x were not simulated");
  }
  return fmt::format("No one limit shows: {}.", join(facts, ", and "));
}

std::string limit_text(const Group& group, const Record& best) {
  const auto [limit, figure, level] = diagnose(best);
  switch (limit) {
    case Limit::kOversubscribed:
      return "It has more threads than cores, so its time says little about the kernel.";
    case Limit::kExchange:
      return fmt::format("The exchange bounds it: that takes {} of each {}.", percent(figure), group.step());
    case Limit::kImbalance:
      return fmt::format("Imbalance bounds it: the mean rank waits for the slowest during {} of each {}.",
                         percent(figure), group.step());
    case Limit::kNoCeiling:
      return best.gflops > 0.0 ? "What bounds it is not known, since it has no ceiling." : "";
    case Limit::kAboveCeiling:
      return fmt::format("It runs at {}, so that ceiling is too low and explains nothing.", nearness(best));
    case Limit::kArithmetic:
      return fmt::format("The core's arithmetic bounds it: it reaches {}.", nearness(best));
    case Limit::kBandwidth:
      return bandwidth_text(best, level);
    case Limit::kCore:
      return fmt::format(
          "The core is its likeliest limit: it reaches {}, but multiplies entries at {} the cores' rate of "
          "indexed loads from L1.",
          nearness(best), factor(figure));
    case Limit::kLatency:
      return fmt::format(
          "Latency on x is its likeliest limit: it reaches {}, and reloads {} words of x from {} for each entry{} "
          "(simulated).",
          nearness(best), number(figure), level, best.vectors > 1 ? " and vector" : "");
    default:
      return unexplained_text(best, figure);
  }
}

const char* remedy_text(Remedy remedy) {
  switch (remedy) {
    case Remedy::kHalo:
      return "mapping=halo, which sends only the entries of x that are needed";
    case Remedy::kGraph:
      return "partition=graph, which shrinks the halo";
    case Remedy::kFewerRanks:
      return "fewer ranks with more threads each";
    case Remedy::kByEntries:
      return "partition=nnz, which gives the ranks equally many entries";
    case Remedy::kWeighted:
      return "partition=weighted, which gives slower ranks less";
    case Remedy::kReorder:
      return "ordering=rcm, which can bring a row's columns together";
    case Remedy::kAuto:
      return "kernels=auto, which looks for a format that suits the matrix";
    case Remedy::kMoreCores:
      return "threads=all, if there are more cores";
    case Remedy::kVectors:
      return "workload=spmm if you have several vectors, which then share one pass over A";
    default:
      return "simulation=sampled, which counts the reloads of x";
  }
}

std::string advice(const Group& group) {
  std::vector<std::string> steps;
  for (const Remedy remedy : remedies(group)) {
    if (steps.size() < kMostRemedies) steps.emplace_back(remedy_text(remedy));
  }
  return steps.empty() ? "" : fmt::format("Try {}.", join(steps, "; or "));
}

std::optional<Payback> payback_in(const Group& group, const Record& record) {
  const Record* baseline = baseline_of(group, record);
  return baseline == nullptr || baseline == &record ? std::nullopt : payback(record, *baseline);
}

std::string payback_cell(Payback payback) {
  if (payback.kind == Payback::Kind::kRepaid) return with_commas(static_cast<int64_t>(payback.products));
  return payback.kind == Payback::Kind::kTie ? "tie" : "never";
}

std::string payback_text(const Group& group, const Record& best) {
  const auto repaid = payback_in(group, best);
  if (!repaid) return "";
  if (repaid->kind != Payback::Kind::kRepaid)
    return fmt::format("It ties with {}, so its set-up may never be repaid.", kBaselineKernel);
  if (repaid->products == 0) return fmt::format("Its set-up is no longer than {}'s.", kBaselineKernel);
  return fmt::format("Against {}, its set-up is repaid after {}.", kBaselineKernel,
                     counted(static_cast<size_t>(repaid->products), group.step(), group.step() + "s"));
}

std::string sentences(std::vector<std::string> list) {
  std::erase(list, "");
  return join(list, " ");
}

std::string superlinear_text(const Group& group) {
  std::map<Superlinear, std::vector<std::string>> points;
  for (const Record* record : group.timed) {
    const Record* serial = serial_reference(group, *record);
    const auto cause = serial != nullptr ? superlinear(*record, *serial) : std::nullopt;
    if (!cause) continue;
    std::string facts = factor(speed_ratio(*record, serial));
    if (cause == Superlinear::kCache)
      facts += fmt::format(", from {} into {}", *holding_level(*serial), *holding_level(*record));
    points[*cause].push_back(scoped(group.name(*record), facts));
  }
  // In the order of Superlinear.
  constexpr std::array kCauses = {"because the working set moves into a faster cache", "only within noise",
                                  "and unexplained, with no move into a faster cache on record"};
  std::vector<std::string> list;
  list.reserve(points.size());
  for (const auto& [cause, names] : points) {
    list.push_back(
        fmt::format("Superlinear {}: {}.", kCauses.at(static_cast<size_t>(cause)), listed(names, kMostNames)));
  }
  return sentences(list);
}

bool disturbed(const Record* record) {
  const auto [steal, migrations, drift] = flagged(*record);
  return steal || migrations || drift;
}

std::string disturbance_text(const Group& group) {
  const size_t count = std::ranges::count_if(group.timed, disturbed);
  if (count == 0) return "";
  Record::Disturbance worst;
  for (const Record* record : group.timed) {
    const auto [steal, migrations, drift] = flagged(*record);
    worst = {std::max(worst.steal_share, steal), std::max(worst.migrations, migrations), std::max(worst.drift, drift)};
  }
  std::vector<std::string> facts;
  if (worst.steal_share) facts.push_back(percent(worst.steal_share) + " steal time");
  if (worst.migrations) facts.push_back(counted(*worst.migrations, "migration", "migrations"));
  if (worst.drift) facts.push_back(percent(worst.drift) + " drift");
  const char* doubt = disturbed(group.timed[0]) ? " Run again before trusting the diagnosis." : "";
  if (count == 1) {
    return fmt::format("Disturbed while timed: {}, by {}.{}",
                       group.name(**std::ranges::find_if(group.timed, disturbed)), listed(facts, facts.size()), doubt);
  }
  return fmt::format("Disturbed while timed: {} of {} cases, {} the fastest, by up to {}.{}", count, group.timed.size(),
                     disturbed(group.timed[0]) ? "among them" : "but not", listed(facts, facts.size()), doubt);
}

}  // namespace

std::vector<std::string> findings(const Group& group) {
  if (group.timed.empty()) return {};
  const Record& best = *group.timed[0];
  std::vector<std::string> list = {sentences({limit_text(group, best), advice(group), payback_text(group, best)}),
                                   superlinear_text(group), disturbance_text(group)};
  std::erase(list, "");
  return list;
}

Table payback_table(const Group& group) {
  Table table;
  std::set<std::string> seen;
  for (const Record* record : group.timed) {
    const auto repaid = payback_in(group, *record);
    if (!repaid || !record->setup_seconds || !seen.insert(group.series(*record)).second) continue;
    auto& row = table.emplace_back(naming_cells(group, *record));
    row.insert(row.end(), {{"set-up", duration(record->setup_seconds), kNumber},
                           {fmt::format("{}'s set-up", kBaselineKernel),
                            duration(baseline_of(group, *record)->setup_seconds), kNumber},
                           {fmt::format("vs {}", kBaselineKernel), factor(baseline_ratio(group, *record)), kNumber},
                           {group.step() + "s to repay", payback_cell(*repaid), kNumber}});
  }
  return table;
}

Table disturbance_table(const Group& group) {
  Table table;
  for (const Record* record : group.timed) {
    if (!disturbed(record)) continue;
    const auto [steal, migrations, drift] = flagged(*record);
    auto& row = table.emplace_back(naming_cells(group, *record));
    row.insert(row.end(), {{"steal time", percent(steal), kNumber},
                           {"migrations", migrations ? with_commas(*migrations) : "", kNumber},
                           {"drift", percent(drift), kNumber}});
  }
  return without_empty_columns(table);
}

}  // namespace spmvlab::report
