#include "runtime/machine/placement.hpp"

#include <gmock/gmock.h>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Plan = std::vector<std::vector<int>>;

/// Two domains of two L3 caches of two cores. Core c has the CPUs 2c and 2c + 1.
Topology server() { return Topology::synthetic("pack:2 [numa] l3:2 l2:2 core:1 pu:2"); }

Placement place(const char* pinning, int ranks, int threads, const Topology& node = server()) {
  return plan_placement(node, ranks, threads, Pinning::parse(pinning));
}

TEST(Pinning, ReadsBackItsText) {
  for (const char* text : {"compact", "scatter", "numa", "none", "cpus:3", "cpus:0,2,4-7", "cpus:1,1,0"}) {
    EXPECT_EQ(Pinning::parse(text).str(), text);
  }
  EXPECT_EQ(Pinning::parse("cpus:4,5,6-7,0").str(), "cpus:4-7,0");
}

TEST(Pinning, RejectsBadText) {
  EXPECT_THAT([] { Pinning::parse("scater"); }, ThrowsMessage<InputError>(HasSubstr("did you mean 'scatter'")));
  for (const char* text : {"", "cpus", "cpus:", "cpus:1,", "cpus:-1", "cpus:3-1", "cpus:1-", "cpus:1-2-3", "cpus:1x",
                           "cpus:0-4000000000", "cpus:LIST"}) {
    EXPECT_THROW(Pinning::parse(text), InputError) << text;
  }
}

TEST(Placement, CompactFillsCoresInOrder) { EXPECT_EQ(place("compact", 2, 3).cpus, (Plan{{0, 2, 4}, {6, 8, 10}})); }

TEST(Placement, CompactKeepsSiblingsInOneRank) {
  EXPECT_EQ(place("compact", 2, 8).cpus, (Plan{{0, 2, 4, 6, 1, 3, 5, 7}, {8, 10, 12, 14, 9, 11, 13, 15}}));
}

TEST(Placement, ScatterDealsRanksAndSpreadsThreads) {
  EXPECT_EQ(place("scatter", 2, 2).cpus, (Plan{{0, 4}, {8, 12}}));
  EXPECT_EQ(place("scatter", 4, 2).cpus, (Plan{{0, 6}, {8, 14}, {4, 2}, {12, 10}}));
}

TEST(Placement, ScatterLeavesItsDomainBeforeSharingACore) {
  EXPECT_EQ(place("scatter", 1, 6).cpus, (Plan{{0, 4, 2, 6, 8, 12}}));
}

TEST(Placement, NumaKeepsRanksInsideDomains) {
  EXPECT_EQ(place("numa", 2, 3).cpus, (Plan{{0, 2, 4}, {8, 10, 12}}));
  EXPECT_EQ(place("numa", 4, 1).cpus, (Plan{{0}, {2}, {8}, {10}}));
  EXPECT_EQ(place("numa", 1, 5).cpus, (Plan{{0, 2, 4, 6, 1}}));
  EXPECT_TRUE(place("numa", 4, 8).oversubscribed);
}

TEST(Placement, NumaSaysWhatDoesNotFit) {
  EXPECT_THAT([] { place("numa", 1, 9); }, ThrowsMessage<Unsuitable>(HasSubstr("no NUMA domain has 9 CPUs")));
  EXPECT_THAT([] { place("numa", 3, 5); }, ThrowsMessage<Unsuitable>(HasSubstr("do not pack")));
}

TEST(Placement, TakesFastCoresThenSlowOnesThenSiblings) {
  Topology laptop = Topology::synthetic("core:3 pu:2");
  laptop.cores[0].kind = 1;
  for (const char* pinning : {"compact", "scatter", "numa"}) {
    EXPECT_EQ(place(pinning, 1, 4, laptop).cpus, (Plan{{2, 4, 0, 3}})) << pinning;
  }
}

TEST(Placement, WrapsWhenOversubscribed) {
  const Topology pair = Topology::synthetic("l2:2 core:1 pu:1");
  for (const char* pinning : {"compact", "scatter", "numa"}) {
    EXPECT_FALSE(place(pinning, 2, 1, pair).oversubscribed) << pinning;
    const Placement placement = place(pinning, 3, 2, pair);
    EXPECT_TRUE(placement.oversubscribed) << pinning;
    EXPECT_THAT(placement.cpus, testing::Each(testing::UnorderedElementsAre(0, 1))) << pinning;
  }
}

TEST(Placement, NoneGivesEmptyListsButStillCounts) {
  EXPECT_EQ(place("none", 2, 8).cpus, Plan(2));
  EXPECT_FALSE(place("none", 2, 8).oversubscribed);
  EXPECT_TRUE(place("none", 2, 9).oversubscribed);
}

TEST(Placement, FollowsAList) {
  EXPECT_EQ(place("cpus:7,0-2,9", 2, 2).cpus, (Plan{{7, 0}, {1, 2}}));
  EXPECT_FALSE(place("cpus:0,1,0", 2, 1).oversubscribed);
  EXPECT_TRUE(place("cpus:0,1,0", 3, 1).oversubscribed);
  EXPECT_THAT([] { place("cpus:0,16", 1, 1); }, ThrowsMessage<InputError>(HasSubstr("CPU 16 is not allowed")));
  EXPECT_THROW(place("cpus:0-2", 2, 2), Unsuitable);
}

TEST(Placement, RejectsImpossibleLayouts) {
  EXPECT_THROW(place("compact", 0, 1), InputError);
  EXPECT_THROW(place("compact", 1, -1), InputError);
  EXPECT_THROW(place("compact", 1 << 16, 1 << 16), InputError);
}

}  // namespace
}  // namespace spmvlab
