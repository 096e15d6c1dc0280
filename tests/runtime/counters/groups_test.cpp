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
  for (const char* architecture : {"skylakeX", "ICX", "zen2"}) {
    EXPECT_EQ(chosen(path, architecture), "MEM_DP:bytes:flops ") << architecture;
  }
  EXPECT_EQ(chosen(path, "zen3"), "MEM1:bytes MEM2:bytes FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "nehalem"), "MEM:bytes FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "haswellEP"), "MEM:bytes ");
  EXPECT_EQ(chosen(path, "knl"), "MEM:bytes ");
  EXPECT_EQ(chosen(path, "TGL"), "FLOPS_DP:flops ");
  EXPECT_EQ(chosen(path, "unheard-of"), "");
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
