#include "runtime/machine/topology.hpp"

#include <gmock/gmock.h>
#include <sched.h>

#include "kernels/core/error.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Topology two_packages() {
  return Topology::synthetic(
      "pack:2 [numa(memory=1073741824)] l3:1(size=8388608) l2:2(size=524288) l1d:1(size=32768) core:1 pu:2");
}

TEST(Topology, ReadsCoresAndMemory) {
  const Topology node = two_packages();
  ASSERT_EQ(node.cores.size(), 4);
  EXPECT_THAT(node.cores[2], FieldsAre(ElementsAre(4, 5), 1, 1, 0));
  EXPECT_EQ(node.memory_bytes, int64_t{2} << 30);
  EXPECT_THAT(node.caches.back(), FieldsAre(3, 8 << 20, 64, 0, ElementsAre(4, 5, 6, 7)));
  EXPECT_EQ(node.summary(), "2 packages, 2 NUMA domains, 4 cores, 8 hardware threads, L1 128 KiB, L2 2 MiB, L3 16 MiB");
}

TEST(Topology, CountsASharedCacheOnce) {
  EXPECT_THAT(two_packages().cache_levels({0, 1, 2, 2}),
              ElementsAre(FieldsAre("L1", 64 << 10), FieldsAre("L2", 1 << 20), FieldsAre("L3", 8 << 20)));
  EXPECT_EQ(two_packages().cache_levels({0, 4}).back().bytes, 16 << 20);
}

TEST(Topology, TwoMemoriesBesideTheSameCpusAreOneDomain) {
  EXPECT_EQ(Topology::synthetic("pack:2 [numa] [numa] core:2 pu:1").numa_domains, 2);
}

TEST(Topology, NeedsNoCoresPackagesOrCaches) {
  EXPECT_EQ(Topology::synthetic("pu:3").summary(), "1 package, 1 NUMA domain, 3 cores, 3 hardware threads");
}

TEST(Topology, LocalHasTheCpusOfThisProcess) {
  cpu_set_t mask;
  ASSERT_EQ(sched_getaffinity(0, sizeof mask, &mask), 0);
  const Topology node = Topology::local();
  EXPECT_EQ(node.cpu_count(), CPU_COUNT(&mask));
  EXPECT_FALSE(node.host.empty());
  EXPECT_GT(node.memory_bytes, 0);
}

TEST(Topology, NamesABadFile) {
  const test::ScratchDir dir;
  for (const std::string& path : {dir.write("cut.xml", "<topology><obj"), dir.write("empty.xml", ""),
                                  (dir.path() / "absent.xml").string(), dir.path().string()}) {
    EXPECT_THAT([&] { Topology::from_xml(path); }, ThrowsMessage<InputError>(HasSubstr(path)));
  }
  EXPECT_THROW(Topology::synthetic("cores galore"), InputError);
}

}  // namespace
}  // namespace spmvlab
