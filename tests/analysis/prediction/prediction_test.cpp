#include "analysis/prediction/prediction.hpp"

#include <gmock/gmock.h>

#include "analysis/prediction/compute.hpp"
#include "analysis/prediction/output.hpp"
#include "tests/support/files.hpp"

namespace spmvlab::prediction {
namespace {

using testing::HasSubstr;

/// Four cores, each with 1 MB of cache of its own. One reads memory at 10 GB/s, and all together at 20.
MachineFile four_cores(double gflops_of_one = 1e30) {
  MachineFile machine;
  for (int cpu = 0; cpu < 4; ++cpu) {
    machine.node.cores.push_back({.cpus = {cpu}});
    machine.node.caches.push_back({.level = 2, .bytes = 1'000'000, .cpus = {cpu}});
  }
  machine.lanes = 4;
  machine.one_core = {{1e9 * gflops_of_one, {{"L2", 50e9}, {"memory", 10e9}}}};
  machine.all_cores = {4e9 * gflops_of_one, {{"L2", 200e9}, {"memory", 20e9}}};
  return machine;
}

/// For 2^20 rows and columns, with memory that costs nothing.
double collectives(const std::string& mapping, int ranks, int per_node, Network network) {
  const Rows none;
  Cutter cutter(none, {1 << 20, 1 << 20, 0}, 0, std::identity());
  const Shares shares{false, std::vector<double>(ranks, 1)};
  return Interconnect{network, per_node, 1e30}.collective_seconds(
      Ownership::of(mapping, cutter.rows(shares), cutter, shares));
}

TEST(MachineFile, OfSchemaOneOpens) {
  const MachineFile machine = MachineFile::read(test::source_dir() / "tests/analysis/fixtures/machine1.json");
  EXPECT_EQ(machine.node.cores.size(), 2U);
  EXPECT_EQ(machine.node.cache_levels({0, 1}).back().bytes, 32 << 20);
  EXPECT_EQ(machine.lanes, 8);
  EXPECT_DOUBLE_EQ(machine.one_core.at(0).bytes_per_second.at("memory"), 24.701019991863273e9);
  EXPECT_DOUBLE_EQ(machine.all_cores.flops_per_second, 108.27946313997599e9);
}

TEST(RankSpeed, FollowsTheLevelTheNeighboursAndTheCore) {
  const PartSize part{1000, 1000, 10'000};
  constexpr double kBytes = 12 * 10'000 + 28 * 1000;
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(), 1, 1).seconds(part, 2e6), kBytes / 10e9);
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(), 4, 1).seconds(part, 2e6), kBytes / 5e9);
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(), 4, 1).seconds(part, 1e6), kBytes / 50e9);
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(), 2, 2).seconds(part, 2e6), kBytes / 100e9);
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(16), 4, 1).seconds(part, 1e6), 12'000 / 1e9 + kBytes / 50e9 / 2);
  EXPECT_DOUBLE_EQ(RankSpeed(four_cores(16), 8, 1).seconds(part, 1e5), 12'000 / 0.5e9 + kBytes / 25e9 / 2);
}

TEST(RankSpeed, PaysForUnevenRowsAndScatteredColumns) {
  const auto irregularity = [](const char* spec) { return Irregularity::of(open_source(spec)->read_all().view()); };
  EXPECT_LT(irregularity("stencil27:n=32").scattered_entries, 0.03);
  EXPECT_LT(irregularity("stencil27:n=32").uneven_rows, 0.07);
  EXPECT_GT(irregularity("uniform:n=200000,row=2").scattered_entries, 0.9);
  EXPECT_GT(irregularity("rmat:scale=12").uneven_rows, 0.8);

  const auto extra = [](Irregularity added, int64_t cols) {
    const PartSize part{1000, cols, 10'000};
    return RankSpeed(four_cores(16), 1, 1, added).seconds(part, 1e7) -
           RankSpeed(four_cores(16), 1, 1).seconds(part, 1e7);
  };
  EXPECT_NEAR(extra({0.5, 0}, 1000), 5000 / 1e9, 1e-12);
  EXPECT_EQ(extra({0, 0.5}, 1000), 0);
  EXPECT_NEAR(extra({0, 0.5}, 250'000), 0.75 * 64 * 5000 / 10e9, 1e-12);
}

TEST(RankSpeed, OnUnlikeCoresIsThatOfTheSlowestInUse) {
  MachineFile machine = four_cores();
  machine.node.cores[3].kind = 1;
  machine.one_core.push_back({1e39, {{"memory", 1e9}}});
  const PartSize part{0, 0, 1000};
  EXPECT_DOUBLE_EQ(RankSpeed(machine, 3, 1).seconds(part, 1), 12'000 / 50e9);
  EXPECT_DOUBLE_EQ(RankSpeed(machine, 4, 1).seconds(part, 1), 12'000 / 1e9);
}

TEST(Collectives, LongOnesCostTheTextbooksVolume) {
  constexpr Network kVectorInASecond{0, 8 << 20};
  for (const int per_node : {1, 4}) {  // a ring crosses each node's link once
    EXPECT_NEAR(collectives("row", 16, per_node, kVectorInASecond), 15.0 / 16, 1e-4);
    EXPECT_NEAR(collectives("column", 16, per_node, kVectorInASecond), 15.0 / 16, 1e-4);
    EXPECT_NEAR(collectives("arbitrary", 16, per_node, kVectorInASecond), 30.0 / 16, 1e-4);
  }
  EXPECT_NEAR(collectives("checkerboard", 2, 1, kVectorInASecond), 1, 1e-4);
  EXPECT_NEAR(collectives("checkerboard", 4, 2, kVectorInASecond), 0.5, 1e-4);
  EXPECT_NEAR(collectives("checkerboard", 64, 1, kVectorInASecond), 2 * 2 * (7.0 / 8) / 8, 1e-4);
  EXPECT_NEAR(collectives("row", 16, 16, kVectorInASecond), 0, 1e-4);
}

TEST(Collectives, ShortOnesCostALogarithmOfLatencies) {
  for (const char* mapping : {"row", "column", "checkerboard", "arbitrary"})
    EXPECT_NEAR(collectives(mapping, 4096, 1, {1, 1e30}), 12, 1e-6) << mapping;
}

TEST(Prediction, AHaloHidesBehindComputingUntilTheLinkIsTooSlow) {
  const auto source = open_source("stencil7:n=20");
  constexpr double kPlaneBytes = 8 * 20 * 20;
  const auto on_two_nodes = [&](double bytes_per_second) {
    return predict(*source, {four_cores(), {0, bytes_per_second}, {1, 2}, 1, 1, {"halo"}, "rows", 1.0})
        .curves[0]
        .points;
  };
  const std::vector<Point> fast = on_two_nodes(1e9);
  EXPECT_DOUBLE_EQ(fast[0].seconds, 2e-9 * (7 * 8000 - 6 * 400));
  EXPECT_DOUBLE_EQ(fast[0].efficiency, 1);
  EXPECT_EQ(fast[1].exchange_seconds(), 0);
  EXPECT_NEAR(fast[1].efficiency, 0.98, 0.02);
  EXPECT_NEAR(on_two_nodes(kPlaneBytes)[1].seconds, 1, 1e-4);
}

TEST(Crossover, IsWhereCheckerboardStaysAhead) {
  const auto curve = [](const std::vector<double>& times) {
    Curve made{"row", std::vector<Point>(times.size())};
    for (size_t i = 0; i < times.size(); ++i) {
      made.points[i].ranks = 1 << i;
      made.points[i].seconds = times[i];
    }
    return made;
  };
  Prediction prediction;
  prediction.scenario.ranks = {1, 2, 4, 8, 16};
  for (const auto& times : {std::vector<double>{5, 4, 6, 4, 4}, {5, 4, 4, 6, 6}, {5, 5, 6, 6, 6}, {4, 4, 4, 4, 4}})
    prediction.crossovers.push_back(find_crossover(curve(times), curve({5, 5, 5, 5, 5})));
  EXPECT_THAT(findings(prediction),
              testing::ElementsAre(HasSubstr("overtakes row at 8 ranks"), HasSubstr("ahead only at 2, 4 ranks"),
                                   HasSubstr("never overtakes row on"), HasSubstr("on every count")));
}

}  // namespace
}  // namespace spmvlab::prediction
