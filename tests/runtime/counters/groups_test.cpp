#include "runtime/counters/groups.hpp"

#include <gtest/gtest.h>
#include <likwid.h>

#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

/// "MEM:bytes FLOPS_DP:flops "
std::string chosen(const std::string& path, const std::string& architecture) {
  std::string text;
  for (const CounterGroup& group : choose_groups(path, architecture)) {
    text += group.name + (group.gigabytes_metric ? ":bytes" : "") + (group.mflops_metric ? ":flops" : "") + " ";
  }
  return text;
}

std::string group_file(const std::string& metric) {
  return "SHORT Test\n\nEVENTSET\nDFC0 EVENT\n\nMETRICS\nRuntime [s] time\n" + metric + " DFC0\n\nLONG\nTest\n";
}

TEST(CounterGroups, FollowLikwidsOwnFiles) {
  ASSERT_EQ(init_configuration(), 0);
  const std::string path = get_configuration()->groupPath;
  if (!std::filesystem::exists(path + "/zen3")) GTEST_SKIP() << "no x86 groups in " << path;
  for (const char* architecture : {"skylakeX", "CLX", "ICX", "zen2", "arm64fx"}) {
    EXPECT_EQ(chosen(path, architecture), "MEM_DP:bytes:flops ") << architecture;
  }
  EXPECT_EQ(chosen(path, "zen3"), "MEM1:bytes MEM2:bytes FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "nehalem"), "MEM:bytes FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "haswellEP"), "MEM:bytes ");
  EXPECT_EQ(chosen(path, "knl"), "MEM:bytes ");
  EXPECT_EQ(chosen(path, "TGL"), "FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "arm8_n1"), "");
  EXPECT_EQ(chosen(path, "unheard-of"), "");
}

TEST(CounterGroups, EveryInstalledFormulaOfTheListedCpusCanBeEvaluated) {
  ASSERT_EQ(init_configuration(), 0);
  const std::string path = get_configuration()->groupPath;
  if (!std::filesystem::exists(path + "/zen3")) GTEST_SKIP() << "no x86 groups in " << path;
  for (const char* architecture : {"skylakeX", "ICX", "zen2", "zen3", "arm64fx"}) {
    const std::vector<std::string> groups = group_names(path, architecture);
    EXPECT_GT(groups.size(), 10U);
    for (const std::string& group : groups) {
      Variables variables{{"time", 1}, {"inverseClock", 1}, {"num_numadomains", 1}, {"num_sockets", 1}};
      // Two of Zen 3's groups use these without counting them.
      if (group.ends_with("CACHE")) variables.insert({{"FIXC0", 1}, {"FIXC1", 1}});
      GroupInfo info{};
      ASSERT_EQ(perfgroup_readGroup(path.c_str(), architecture, group.c_str(), &info), 0);
      for (int i = 0; i < info.nevents; ++i) variables[info.counters[i]] = 1;
      perfgroup_returnGroup(&info);
      for (const MetricFormula& metric : group_metrics(path, architecture, group))
        EXPECT_TRUE(evaluate_formula(metric.formula, variables))
            << architecture << ' ' << group << ' ' << metric.formula;
    }
  }
}

// The names of groups and metrics are those of likwid 5.3 and 5.4.
TEST(CounterGroups, KnowCpusOfLaterReleases) {
  const test::ScratchDir dir;
  dir.write("SPR/MEM_DP.txt",
            group_file("DP [MFLOP/s] DFC0\nAVX DP [MFLOP/s] DFC0\nMemory read data volume [GBytes] DFC0\n"
                       "Memory data volume [GBytes] DFC0\n\nOperational intensity [FLOP/Byte]"));
  ASSERT_EQ(chosen(dir.path(), "SPR"), "MEM_DP:bytes:flops ");
  EXPECT_EQ(choose_groups(dir.path(), "SPR")[0].mflops_metric, 1);
  EXPECT_EQ(choose_groups(dir.path(), "SPR")[0].gigabytes_metric, 4);

  dir.write("zen4/FLOPS_DP.txt", group_file("DP [MFLOP/s]"));
  dir.write("zen4/MEM1.txt", group_file("Memory data volume (channels 0-3) [GBytes]"));
  EXPECT_EQ(chosen(dir.path(), "zen4"), "FLOPS_DP:flops ");
  dir.write("zen4/MEM2.txt", group_file("Memory data volume (channels 4-7) [GBytes]"));
  EXPECT_EQ(chosen(dir.path(), "zen4"), "MEM1:bytes MEM2:bytes FLOPS_DP:flops ");
  // An upgrade in place leaves those two behind.
  dir.write("zen4/MEMREAD.txt", group_file("Memory read data volume [GBytes]"));
  dir.write("zen4/MEMWRITE.txt", group_file("Memory write data volume [GBytes]"));
  EXPECT_EQ(chosen(dir.path(), "zen4"), "MEMREAD:bytes MEMWRITE:bytes FLOPS_DP:flops ");
}

TEST(CounterGroups, NeedBothReadsAndWrites) {
  const test::ScratchDir dir;
  dir.write("chip/MEMREAD.txt", group_file("Memory read data volume [GBytes]"));
  EXPECT_EQ(chosen(dir.path(), "chip"), "");
  dir.write("chip/MEMWRITE.txt", group_file("Memory write data volume [GBytes]"));
  EXPECT_EQ(chosen(dir.path(), "chip"), "MEMREAD:bytes MEMWRITE:bytes ");
  EXPECT_EQ(choose_groups(dir.path(), "chip")[1].gigabytes_metric, 1);
}

TEST(CounterGroups, KnowArmsExceptions) {
  const test::ScratchDir dir;
  dir.write("arm8_n1/MEM.txt", group_file("Memory data volume [GBytes]"));
  dir.write("arm64fx/FLOPS_DP.txt", group_file("DP (FP+SVE512) [MFLOP/s]"));
  EXPECT_EQ(chosen(dir.path(), "arm8_n1"), "");
  EXPECT_EQ(chosen(dir.path(), "arm64fx"), "FLOPS_DP:flops ");
}

}  // namespace
}  // namespace spmvlab
