// The rules of placement, on the topologies of real machines.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

Topology machine(const std::string& name) {
  return Topology::from_xml(test::public_data_dir() / "topologies" / (name + ".xml"));
}

/// Each CPU of `cores` that is preferred to another has at least its load.
void expect_best_cpus_first(const std::vector<Core>& cores, std::map<int, int>& load) {
  std::map<std::pair<int, int>, std::set<int>> loads_by_preference;
  for (const Core& core : cores) {
    for (int sibling = 0; const int cpu : core.cpus) loads_by_preference[{sibling++, core.kind}].insert(load[cpu]);
  }
  std::vector<int> loads;
  for (const auto& [preference, set] : loads_by_preference) loads.insert(loads.end(), set.rbegin(), set.rend());
  EXPECT_TRUE(std::is_sorted(loads.rbegin(), loads.rend()));
}

void expect_rules(const Topology& node, int ranks, int threads, const std::string& policy) {
  SCOPED_TRACE(testing::Message() << policy << ' ' << ranks << 'x' << threads);
  std::map<int, int> domain_of;
  std::vector<std::vector<Core>> domains(node.numa_domains);
  for (const Core& core : node.cores) {
    domains.at(core.numa).push_back(core);
    for (const int cpu : core.cpus) domain_of[cpu] = core.numa;
  }
  Placement placement;
  try {
    placement = plan_placement(node, ranks, threads, Pinning::parse(policy));
  } catch (const Unsuitable&) {
    std::map<int, int> cpus_of_domain;
    for (const auto& [cpu, domain] : domain_of) ++cpus_of_domain[domain];
    int ranks_that_fit = 0;
    for (const auto& [domain, cpus] : cpus_of_domain) ranks_that_fit += cpus / threads;
    EXPECT_TRUE(policy == "numa" && node.numa_domains > 1 && ranks > ranks_that_fit);
    return;
  }

  ASSERT_EQ(placement.cpus.size(), ranks);
  EXPECT_EQ(placement.oversubscribed, ranks * threads > node.cpu_count());
  std::map<int, int> load;
  for (int rank = 0; rank < ranks; ++rank) {
    ASSERT_EQ(placement.cpus[rank].size(), threads);
    std::set<int> used_domains;
    for (const int cpu : placement.cpus[rank]) {
      ASSERT_TRUE(domain_of.contains(cpu)) << cpu;
      used_domains.insert(domain_of[cpu]);
      ++load[cpu];
    }
    EXPECT_TRUE(policy != "numa" || used_domains.size() == 1);
    EXPECT_TRUE(policy != "scatter" || rank >= node.numa_domains || used_domains.contains(rank));
  }
  std::set<int> loads;
  for (const int cpu : node.cpus()) loads.insert(load[cpu]);
  EXPECT_LE(*loads.rbegin() - *loads.begin(), 1);
  for (const auto& cores : policy == "numa" ? domains : std::vector<std::vector<Core>>{node.cores}) {
    expect_best_cpus_first(cores, load);
  }
}

TEST(PublicMachines, EveryPolicyKeepsTheRules) {
  SKIP_WITHOUT_PUBLIC_DATA();
  int machines = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::public_data_dir() / "topologies")) {
    if (file.path().extension() != ".xml") continue;
    SCOPED_TRACE(file.path());
    ++machines;
    const Topology node = Topology::from_xml(file.path());
    const int cores = static_cast<int>(node.cores.size());
    const int cpus = node.cpu_count();
    const std::vector<std::pair<int, int>> layouts = {
        {1, 1},        {1, 2},        {2, 1},        {3, 2},
        {4, 3},        {7, 5},        {1, cores},    {cpus, 1},
        {cpus + 1, 1}, {2, cpus / 2}, {3, cpus - 1}, {node.numa_domains, cores / node.numa_domains}};
    for (const auto& [ranks, threads] : layouts) {
      for (const char* policy : {"compact", "scatter", "numa"}) expect_rules(node, ranks, threads, policy);
    }
  }
  EXPECT_GT(machines, 0);
}

TEST(PublicMachines, OddOnesAreReadRightly) {
  SKIP_WITHOUT_PUBLIC_DATA();
  using testing::ElementsAre;
  EXPECT_EQ(machine("intel-knl-snc4-hybrid-fake").numa_domains, 4);
  EXPECT_EQ(machine("intel-haswell-2xe5-2683v3-cod-v1xml").numa_domains, 4);
  EXPECT_THAT(machine("intel-4s-offline-cpus").cpus(), ElementsAre(0, 1, 3, 4, 6, 12, 15));
  EXPECT_THAT(machine("intel-arrowlake-ultra5-225U").summary(), testing::HasSubstr("(2 + 8 + 2, fastest first)"));
  EXPECT_EQ(machine("amd-zen4-2xepyc9654").cpu_model, "AMD EPYC 9654 96-Core Processor");
  EXPECT_THAT(plan_placement(machine("intel-lakefield-i5-L16G7"), 1, 2, {}).cpus[0], ElementsAre(4, 0));
  // Domains whose memory is allowed come before those that have only CPUs.
  EXPECT_THAT(plan_placement(machine("amd-8numa-restricted-cpuset"), 4, 1, Pinning::parse("scatter")).cpus,
              ElementsAre(ElementsAre(2), ElementsAre(5), ElementsAre(6), ElementsAre(0)));
}

}  // namespace
}  // namespace spmvlab
