#include "analysis/models/conclusion.hpp"

#include <gmock/gmock.h>

namespace spmvlab {
namespace {

/// 2 million flops in a millisecond, over 14 MB, on a 20 GB/s machine.
Record pass() {
  Record record;
  record.status = "ok";
  record.matrix = {"a", 100'000, 100'000, 1'000'000, false};
  record.seconds.samples = {1e-3, 1e-3, 1e-3};
  record.traffic.format_bytes = 14e6;
  record.traffic.level = "memory";
  record.roofline.probe_samples = {19, 20, 25};
  record.roofline.peak_gflops = 100;
  return record;
}

TEST(Conclusion, FollowsTheModel) {
  const Record record = conclude({pass(), pass()});
  EXPECT_THAT(record.seconds.samples_per_pass, testing::ElementsAre(3, 3));
  EXPECT_DOUBLE_EQ(*record.gflops, 2);
  EXPECT_DOUBLE_EQ(*record.traffic.mu_min, 0.6);
  EXPECT_DOUBLE_EQ(*record.intensity.model, 1 / 4.8);
  EXPECT_DOUBLE_EQ(*record.roofline.efficiency, 0.7);
  EXPECT_EQ(record.roofline.basis, "format");
  EXPECT_FALSE(record.traffic.mu_measured || record.intensity.measured);
}

TEST(Conclusion, CountsEachWorkloadsOwnFlopsAndWords) {
  const auto concluded = [](const char* workload, int vectors) {
    Record record = pass();
    record.workload = workload;
    record.vectors = vectors;
    record.matrix = {"a", 200, 300, 1000, false};
    return conclude({record});
  };
  EXPECT_DOUBLE_EQ(*concluded("spmm", 4).gflops, 8e-3);
  EXPECT_DOUBLE_EQ(*concluded("spmm", 4).traffic.mu_min, (1000 + 4 * 500) / 8000.0);
  EXPECT_DOUBLE_EQ(*concluded("gemv", 1).traffic.mu_min, (60'000 + 500) / 120'000.0);
  EXPECT_DOUBLE_EQ(*concluded("gemm", 10).gflops, 1.2);
  EXPECT_DOUBLE_EQ(*concluded("gemm", 10).traffic.mu_min, (60'000 + 3000 + 2000) / 1.2e6);
  const Record shuffle = concluded("shuffle", 1);
  EXPECT_EQ(shuffle.seconds.median, 1e-3);
  EXPECT_FALSE(shuffle.gflops || shuffle.intensity.model || shuffle.intensity.format || shuffle.roofline.efficiency);
}

TEST(Conclusion, PrefersMeasuredTrafficOnlyInMemory) {
  Record counted = pass();
  counted.traffic.measured_bytes = 16e6;
  EXPECT_DOUBLE_EQ(*conclude({counted}).traffic.mu_measured, 1);
  EXPECT_DOUBLE_EQ(*conclude({counted}).roofline.efficiency, 0.8);
  counted.traffic.level = "L3";
  EXPECT_EQ(conclude({counted}).roofline.basis, "format");
}

TEST(Conclusion, IsBoundByTheLevelThatTakesLongest) {
  Record simulated = pass();
  simulated.roofline.ceilings = {{"L1", 400}, {"L2", 100}, {"memory", 30}};
  simulated.traffic.levels = {{"L2", 60e6, 1e6, 47e6}, {"memory", 15e6, 1e6, 2e6}};
  Record record = conclude({simulated});
  EXPECT_EQ(record.traffic.simulated_bytes, 16e6);
  EXPECT_EQ(record.traffic.alpha, 0.25);
  EXPECT_EQ(record.roofline.basis, "simulated");
  EXPECT_EQ(record.roofline.level, "memory");
  EXPECT_DOUBLE_EQ(*record.roofline.efficiency, 0.8);

  simulated.traffic.levels[0].read_bytes = 90e6;
  record = conclude({simulated});
  EXPECT_EQ(record.roofline.level, "L2");
  EXPECT_DOUBLE_EQ(*record.roofline.efficiency, 0.9);
  EXPECT_EQ(record.traffic.simulated_bytes, 16e6);
}

TEST(Conclusion, MeasuresDriftAndAddsUpDisturbances) {
  Record first = pass();
  first.seconds.samples = {1, 1, 9, 1.5, 1.5, 1.5};
  first.disturbance = {0.01, 2, {}};
  Record second = pass();
  second.seconds.samples = {1.2, 1.2, 1.2};
  second.disturbance = {0.2, 1, {}};
  const Record::Disturbance found = conclude({first, second}).disturbance;
  EXPECT_EQ(found.drift, 0.5);
  EXPECT_EQ(found.steal_share, 0.2);
  EXPECT_EQ(found.migrations, 3);
}

TEST(Conclusion, IsBoundByPeakFlopsToo) {
  Record slow = pass();
  slow.roofline.peak_gflops = 2.5;
  EXPECT_EQ(conclude({slow}).roofline.bound_gflops, 2.5);
}

TEST(Conclusion, HoldsADenseProductAgainstThePeak) {
  Record dense = pass();
  dense.workload = "gemm";
  dense.matrix.rows = dense.matrix.cols = dense.vectors = 200;
  EXPECT_DOUBLE_EQ(*conclude({dense}).roofline.efficiency, 0.16);
}

TEST(Conclusion, NamesTheStragglerAndAddsUpThePhases) {
  Record record = pass();
  record.per_rank.resize(2);
  record.per_rank[0].seconds = {1, 2, 0, 0, 2e-4, 4e-4, 8};
  record.per_rank[1].seconds = {0, 3, 4, 0, 6e-4, 0, 8};
  record = conclude({record});
  EXPECT_DOUBLE_EQ(*record.balance.imbalance, 1.5);
  EXPECT_EQ(record.balance.straggler, 1);
  EXPECT_DOUBLE_EQ(*record.total_seconds, 16.001);
}

TEST(Conclusion, TakesTheMedianLoadButTheFirstSetUp) {
  Record first = pass();
  first.per_rank.resize(1);
  Record later = first;
  first.per_rank[0].seconds = {9, 0, 4, 0, 1e-3, 0, 0};
  later.per_rank[0].seconds = {1, 0, 2, 0, 1e-3, 0, 0};
  EXPECT_DOUBLE_EQ(*conclude({first, later, later}).total_seconds, 5.001);
}

TEST(Conclusion, GivesNoTimeIfAnyPassFailed) {
  Record failed;
  failed.status = "failed";
  const Record record = conclude({pass(), failed});
  EXPECT_EQ(record.status, "failed");
  EXPECT_FALSE(record.gflops || record.seconds.median);
}

}  // namespace
}  // namespace spmvlab
