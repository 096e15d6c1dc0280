#include "runtime/counters/groups.hpp"

#include <likwid.h>

#include <algorithm>
#include <string_view>

#include "runtime/counters/shield.hpp"

namespace spmvlab {
namespace {

/// A metric of a group, known by the start of its name.
struct Metric {
  const char* group;
  std::string_view prefix;
};

class GroupFiles {
 public:
  GroupFiles(std::string path, std::string architecture)
      : path_(std::move(path)), architecture_(std::move(architecture)) {}

  /// The metric's index, if the group has exactly one such. Knights Landing has three rates, each a guess at the width.
  std::optional<int> find(const Metric& metric) const {
    std::vector<int> matches;
    for (int index = 0; const MetricFormula& other : group_metrics(path_, architecture_, metric.group)) {
      if (other.name.starts_with(metric.prefix)) matches.push_back(index);
      ++index;
    }
    return matches.size() == 1 ? std::optional(matches[0]) : std::nullopt;
  }

 private:
  std::string path_;
  std::string architecture_;
};

std::vector<CounterGroup> memory_groups(const GroupFiles& files) {
  constexpr std::string_view volume = "Memory data volume";
  const std::vector<std::vector<Metric>> ways = {
      {{"MEM_DP", volume}},
      {{"MEM", volume}},
      // Before the next, which on Zen 4 has 8 of 12 channels and may be left over from likwid 5.3.
      {{"MEMREAD", "Memory read data volume"}, {"MEMWRITE", "Memory write data volume"}},
      {{"MEM1", volume}, {"MEM2", volume}}};
  for (const auto& parts : ways) {
    std::vector<CounterGroup> groups;
    for (const Metric& part : parts) {
      if (const auto index = files.find(part)) groups.push_back({part.group, index, {}});
    }
    if (groups.size() == parts.size()) return groups;
  }
  return {};
}

}  // namespace

std::vector<CounterGroup> choose_groups(const std::string& group_path, const std::string& architecture) {
  const GroupFiles files(group_path, architecture);
  std::vector<CounterGroup> groups;
  // The MEM group of Neoverse N1 (Graviton2) counts loads and stores, not traffic to DRAM.
  if (architecture != "arm8_n1") groups = memory_groups(files);

  // A64FX has a rate for each vector length, and runs with 512 bits.
  const std::string_view rate = architecture == "arm64fx" ? "DP (FP+SVE512) [MFLOP/s]" : "DP [MFLOP/s]";
  for (CounterGroup& group : groups) {
    group.mflops_metric = files.find({group.name.c_str(), rate});
    if (group.mflops_metric) return groups;
  }
  if (const auto index = files.find({"FLOPS_DP", rate})) groups.push_back({"FLOPS_DP", {}, index});
  return groups;
}

std::vector<std::string> group_names(const std::string& group_path, const std::string& architecture) {
  const Shield shield;
  char** names = nullptr;
  char** summaries = nullptr;
  char** descriptions = nullptr;
  const int count = perfgroup_getGroups(group_path.c_str(), architecture.c_str(), &names, &summaries, &descriptions);
  if (count <= 0) return {};
  std::vector<std::string> sorted(names, names + count);
  perfgroup_returnGroups(count, names, summaries, descriptions);
  std::ranges::sort(sorted);
  return sorted;
}

std::vector<MetricFormula> group_metrics(const std::string& group_path, const std::string& architecture,
                                         const std::string& group) {
  const Shield shield;
  GroupInfo info{};
  if (perfgroup_readGroup(group_path.c_str(), architecture.c_str(), group.c_str(), &info) != 0) return {};
  std::vector<MetricFormula> metrics(info.nmetrics);
  for (int i = 0; i < info.nmetrics; ++i) metrics[i] = {info.metricnames[i], info.metricformulas[i]};
  perfgroup_returnGroup(&info);
  return metrics;
}

}  // namespace spmvlab
