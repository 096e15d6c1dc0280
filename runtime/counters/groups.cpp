#include "runtime/counters/groups.hpp"

#include <likwid.h>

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
    GroupInfo info{};
    if (perfgroup_readGroup(path_.c_str(), architecture_.c_str(), metric.group, &info) != 0) return {};
    std::vector<int> matches;
    for (int i = 0; i < info.nmetrics; ++i) {
      if (std::string_view(info.metricnames[i]).starts_with(metric.prefix)) matches.push_back(i);
    }
    perfgroup_returnGroup(&info);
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
      {{"MEM1", volume}, {"MEM2", volume}},
      {{"MEMREAD", "Memory read data volume"}, {"MEMWRITE", "Memory write data volume"}}};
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
  const Shield shield;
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

}  // namespace spmvlab
