#include "analysis/report/summary.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "analysis/report/text.hpp"
#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr size_t kMostChoices = 3;

const Record* counterpart(const Group& group, const Record& record, std::string_view kernel, Layout layout) {
  const Record* fastest = nullptr;
  for (const Record* other : group.timed) {
    if (other->kernel != kernel || Layout::of(*other) != layout || other->ordering != record.ordering) continue;
    if (group.setting(*other) == group.setting(record)) return other;
    if (fastest == nullptr) fastest = other;
  }
  return fastest;
}

/// The kernels of `cases`, each with its layouts unless all of its cases are among them.
std::string name_cases(const Group& group, const Cases& cases) {
  std::map<std::string, std::vector<std::string>> places;
  for (const Record* record : cases) places[record->kernel].push_back(group.where(*record));
  std::vector<std::string> names;
  for (const auto& entry : places) {
    const auto count = [&](const Cases& list) -> size_t {
      return std::count_if(list.begin(), list.end(), [&](const Record* r) { return r->kernel == entry.first; });
    };
    const bool everywhere = entry.second.size() == count(group.timed) + count(group.untimed);
    names.push_back(everywhere ? entry.first : fmt::format("{} ({})", entry.first, join(entry.second, "; ")));
  }
  return join(names, ", ");
}

std::string without_defaults(const std::string& text) {
  try {
    Kernel kernel = Kernel::parse(text);
    std::erase_if(kernel.spec.values, [&](const auto& value) {
      return value.second == find_named("parameter", value.first, kernel.variant->parameters).fallback;
    });
    return kernel.spec.str();
  } catch (const InputError&) {
    return text;  // a plug-in's, or another version's
  }
}

}  // namespace

Interval seconds_of(const Record& record) {
  const double median = *record.seconds.median;
  return {record.seconds.low > 0.0 ? *record.seconds.low : median, median, record.seconds.high.value_or(median)};
}

Interval gflops_of(const Record& record) {
  const Interval seconds = seconds_of(record);
  const double gflops = record.gflops.value_or(0);
  return {gflops * seconds.middle / seconds.high, gflops, gflops * seconds.middle / seconds.low};
}

Measured million_items_a_second(const Record& record) {
  if (record.workload != "shuffle") return std::nullopt;
  return 1e-6 * static_cast<double>(record.matrix.rows) / *record.seconds.median;
}

Measured speed_ratio(const Record& record, const Record* other) {
  if (other == nullptr) return std::nullopt;
  return *other->seconds.median / *record.seconds.median;
}

bool tied(const Record& a, const Record& b) {
  return seconds_of(a).low <= seconds_of(b).high && seconds_of(b).low <= seconds_of(a).high;
}

Measured baseline_ratio(const Group& group, const Record& record) {
  return speed_ratio(record, baseline_of(group, record));
}

const Record* baseline_of(const Group& group, const Record& record) {
  return counterpart(group, record, kBaselineKernel, Layout::of(record));
}

Measured speed_up(const Group& group, const Record& record) {
  return speed_ratio(record, serial_reference(group, record));
}

const Record* serial_reference(const Group& group, const Record& record) {
  return counterpart(group, record, record.kernel, {1, 1});
}

IdealSpeedUp ideal_speed_up(const Record& record, const Record& reference) {
  std::set<std::string> kinds;
  for (const Record* either : {&record, &reference}) {
    for (const Record::Kind& kind : either->roofline.kinds) kinds.insert(kind.name);
  }
  const Measured ours = record.roofline.capability_gflops;
  const Measured theirs = reference.roofline.capability_gflops;
  if (kinds.size() > 1 && ours > 0.0 && theirs > 0.0) return {*ours / *theirs, true};
  return {1.0 * Layout::of(record).cores() / Layout::of(reference).cores(), false};
}

std::string lead(const Group& group) {
  if (group.timed.size() < 2) return "";
  return tied(*group.timed[0], *group.timed[1]) ? "tie" : factor(speed_ratio(*group.timed[0], group.timed[1]));
}

std::string nearness(const Record& record) {
  if (!(record.gflops > 0.0 && record.roofline.efficiency > 0.0)) return "";
  if (record.roofline.bound_gflops > 0.0 && record.roofline.bound_gflops == record.roofline.peak_gflops)
    return percent(record.roofline.efficiency) + " of the peak";
  const std::string level = record.roofline.level ? *record.roofline.level + " " : "";
  return fmt::format("{} of its {}ceiling", percent(record.roofline.efficiency), level);
}

std::string verdict(const Group& group) {
  if (group.timed.empty()) return fmt::format("No case was timed: {}.", tally({group}));
  const Record& best = *group.timed[0];
  std::vector<std::string> facts;
  if (const std::string margin = lead(group); !margin.empty()) {
    facts.push_back(margin == "tie" ? "tied with the next" : margin + " the next");
  }
  if (const Measured ratio = baseline_ratio(group, best); ratio && best.kernel != kBaselineKernel) {
    facts.push_back(factor(ratio) + " " + kBaselineKernel);
  }
  if (const Measured rate = million_items_a_second(best)) facts.push_back(number(rate) + " million items a second");
  if (const std::string near = nearness(best); !near.empty()) facts.push_back(near);
  return fmt::format("{}: {} on {}{}{}.", group.timed.size() == 1 ? "Only result" : "Fastest", best.kernel,
                     group.where(best), facts.empty() ? "" : "; ", join(facts, ", "));
}

std::string choices(const Record& record) {
  std::vector<std::string> distinct;
  for (const std::string& spec : record.chosen) add_once(distinct, spec);
  std::vector<std::string> brief;
  for (const std::string& spec : distinct) add_once(brief, without_defaults(spec));
  return listed(brief, kMostChoices);
}

std::string tuning_note(const Group& group) {
  for (const Record* record : group.timed) {
    if (record->chosen.empty() || kernel_name(*record) != "auto") continue;
    return fmt::format("On {}, {} chose {}{}", group.where(*record), record->kernel, choices(*record),
                       record->why ? ": " + *record->why : ".");
  }
  return "";
}

std::vector<Omission> omissions(const Group& group) {
  std::map<std::pair<std::string, std::string>, Cases> by_cause;  // failed sorts before skipped
  for (const Record* record : group.untimed) {
    by_cause[{record->status, record->reason.value_or("no time and no reason were recorded")}].push_back(record);
  }
  std::vector<Omission> list;
  list.reserve(by_cause.size());
  for (const auto& [cause, cases] : by_cause) list.push_back({cause.first, name_cases(group, cases), cause.second});
  return list;
}

std::string tally(const std::vector<Group>& groups) {
  std::pair<const char*, size_t> counts[] = {{"timed", 0}, {"skipped", 0}, {"failed", 0}};
  for (const Group& group : groups) {
    counts[0].second += group.timed.size();
    for (const Record* record : group.untimed) ++counts[record->status == "skipped" ? 1 : 2].second;
  }
  std::vector<std::string> parts;
  for (const auto& [word, count] : counts) {
    if (count > 0) parts.push_back(counted(count, word, word));
  }
  return join(parts, ", ");
}

}  // namespace spmvlab::report
