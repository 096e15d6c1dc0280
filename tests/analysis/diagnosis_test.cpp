#include "analysis/report/diagnosis.hpp"

#include <gmock/gmock.h>

#include "analysis/report/findings.hpp"
#include "kernels/core/error.hpp"
#include "tests/analysis/records.hpp"

namespace spmvlab::report {
namespace {

using namespace test;
using enum Remedy;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string said(const std::vector<Record>& records) { return join(findings(group_records(records).at(0)), "\n"); }

std::vector<Remedy> advised(const std::vector<Record>& records) { return remedies(group_records(records).at(0)); }

Record set_up_in(double seconds, Record record) {
  record.setup_seconds = seconds;
  return record;
}

Record held_in(const std::string& level, Record record) {
  record.traffic.level = level;
  return record;
}

TEST(Diagnosis, NearItsCeilingIsBandwidthOfTheLevelThatBinds) {
  Record record = simulated(timed("auto", 8), 30);
  record.roofline.level = "L3";
  EXPECT_THAT(said({record}), HasSubstr("The bandwidth of L3 bounds it: it moves 50.0 of 62.5 GB/s, by simulated"));
  EXPECT_EQ(diagnose(timed("auto", 7.01)).limit, Limit::kBandwidth);
  EXPECT_EQ(diagnose(timed("auto", 6.99)).limit, Limit::kUnexplained);
  EXPECT_EQ(diagnose(timed("auto", 11.1)).limit, Limit::kAboveCeiling);
  record.roofline.peak_gflops = record.roofline.bound_gflops;
  EXPECT_EQ(diagnose(record).limit, Limit::kArithmetic);
}

TEST(Diagnosis, LatencyNeedsScatteredReloadsAndNamesTheOutermostLevel) {
  Record record = simulated(timed("auto", 3), 32);
  EXPECT_THAT(said({record}), HasSubstr("reloads 4.00 words of x from memory for each entry"));
  record.traffic.levels.back().x_bytes = 0;
  EXPECT_EQ(diagnose(record).level, "L3");
  EXPECT_EQ(diagnose(simulated(timed("auto", 3), 7.9)).limit, Limit::kUnexplained);
  EXPECT_EQ(diagnose(with_k(8, simulated(timed("auto", 3), 56))).limit, Limit::kLatency);
  EXPECT_EQ(diagnose(with_k(8, simulated(timed("auto", 3), 32))).limit, Limit::kUnexplained);
}

TEST(Diagnosis, TheCoreNeedsItsProbe) {
  Record record = simulated(timed("auto", 4));
  EXPECT_THAT(said({record}), HasSubstr("No one limit shows"));
  record.roofline.core_samples = {1, 2.5, 2};
  EXPECT_THAT(said({record}), AllOf(HasSubstr("The core is its likeliest limit"), HasSubstr("0.80×")));
  record.threads = 2;
  EXPECT_EQ(diagnose(record).limit, Limit::kUnexplained);
}

TEST(Diagnosis, RanksLoseToTheLargerOfExchangeAndImbalance) {
  EXPECT_THAT(said({spread({2, 2})}), HasSubstr("The exchange bounds it: that takes 50% of each product"));
  EXPECT_THAT(said({spread({98, 18})}), HasSubstr("the mean rank waits for the slowest during 40%"));
  EXPECT_EQ(diagnose(spread({100, 90}, 8)).limit, Limit::kBandwidth);
  Record own = spread({2, 2}, 8);
  for (Record::Rank& rank : own.per_rank) rank.seconds = {};
  EXPECT_EQ(diagnose(own).limit, Limit::kBandwidth);
}

TEST(Diagnosis, NamesNoCauseWithoutEvidence) {
  EXPECT_THAT(said({timed("auto", 2)}), AllOf(HasSubstr("were not simulated"), HasSubstr("simulation=sampled")));
  Record record = spread({2, 2});
  record.oversubscribed = true;
  EXPECT_EQ(diagnose(record).limit, Limit::kOversubscribed);
  record = peer("mkl", 2);
  record.roofline = {};
  EXPECT_THAT(said({record}), HasSubstr("not known"));
  EXPECT_EQ(said({shuffled(100, 1e-3, 1)}), "");
  EXPECT_EQ(said({untimed("a", "failed", "it crashed")}), "");
}

TEST(Remedies, LeaveOutWhatWasTriedOrCannotApply) {
  std::vector records = {simulated(timed("sell", 3), 32)};
  EXPECT_THAT(advised(records), ElementsAre(kReorder, kAuto, kMoreCores, kVectors));
  records.insert(records.end(), {in("rcm", timed("sell", 2)), timed("sell", 2, 1, 2)});
  EXPECT_THAT(advised(records), ElementsAre(kAuto, kVectors));
  records.push_back(untimed("auto:calls=9", "failed", "it crashed"));
  EXPECT_THAT(advised(records), ElementsAre(kVectors));

  records.resize(1);
  records[0].matrix.cols = 5;
  EXPECT_THAT(advised(records), ElementsAre(kAuto, kMoreCores, kVectors));
  EXPECT_THAT(advised({simulated(timed("auto", 8, 1, 2))}), ElementsAre(kVectors));
  Record streaming = simulated(timed("auto", 8, 1, 2), 32);
  EXPECT_THAT(advised({streaming}), ElementsAre(kReorder, kVectors));
  streaming.traffic.levels.back().x_bytes = 0;
  EXPECT_THAT(advised({streaming}), ElementsAre(kVectors));
  EXPECT_THAT(advised({gemm(100, "fox", spread({2, 2}))}), IsEmpty());
}

TEST(Remedies, ForRanks) {
  std::vector records = {spread({2, 2})};
  EXPECT_THAT(advised(records), ElementsAre(kGraph));
  records[0].mapping = "column";
  records[0].placement[1].host = records[0].placement[0].host;
  EXPECT_THAT(advised(records), ElementsAre(kHalo, kFewerRanks));
  records.push_back(timed("auto", 1, 1, 2));
  EXPECT_THAT(advised(records), IsEmpty());
  EXPECT_THAT(advised({spread({98, 18})}), ElementsAre(kWeighted));
}

TEST(Payback, IsTheExtraSetUpOverTheGain) {
  const std::vector records = {set_up_in(0.001, timed("csr-scalar", 1)), set_up_in(0.1, timed("auto", 5)),
                               set_up_in(0.0005, timed("light", 2)),     set_up_in(0.1, timed("same", 1.01)),
                               set_up_in(0.1, timed("slow", 0.5)),       set_up_in(0.1, timed("alone", 0.4, 1, 2))};
  std::vector<std::string> cells;
  for (const auto& row : payback_table(group_records(records).at(0)))
    cells.push_back(row[0].text + " " + row.back().text);
  EXPECT_THAT(cells, ElementsAre("auto 62", "light 0", "same tie", "slow never"));
  EXPECT_THAT(said(records), HasSubstr("repaid after 62 products"));
  EXPECT_THAT(said({records[0], records[3]}), HasSubstr("It ties with csr-scalar"));
  EXPECT_FALSE(payback(timed("auto", 5), records[0]));
}

TEST(Superlinear, IsCacheOnlyWhereTheLevelMovesIn) {
  const Record serial = held_in("L3", timed("a", 1));
  EXPECT_EQ(superlinear(held_in("L2", timed("a", 3, 1, 2)), serial), Superlinear::kCache);
  EXPECT_EQ(superlinear(held_in("L3", timed("a", 3, 1, 2)), serial), Superlinear::kUnexplained);
  EXPECT_EQ(superlinear(held_in("memory", timed("a", 3, 1, 2)), serial), Superlinear::kUnexplained);
  EXPECT_EQ(superlinear(held_in("L2", timed("a", 2.05, 1, 2)), serial), std::nullopt);
  Record wide = held_in("L2", timed("a", 2.4, 1, 2));
  *wide.seconds.high *= 1.3;
  EXPECT_EQ(superlinear(wide, serial), Superlinear::kNoise);

  Record binds_further_in = held_in("L3", timed("a", 3, 1, 2));
  binds_further_in.roofline.level = "L2";
  EXPECT_EQ(superlinear(binds_further_in, serial), Superlinear::kUnexplained);
  binds_further_in.traffic.level.reset();
  EXPECT_THAT(said({serial, binds_further_in}), HasSubstr("faster cache: a on 1×2 (3.00×, from L3 into L2)."));
}

TEST(Disturbances, AQuietRunStaysQuietAndALoudOneGetsOneLine) {
  std::vector<Record> records;
  for (int i = 0; i < 50; ++i) {
    Record& record = records.emplace_back(timed("k" + std::to_string(i), 8 - 0.1 * i));
    record.seconds.samples.resize(30);
    record.disturbance = {0.04, 2, 0.2};
  }
  EXPECT_EQ(findings(group_records(records).at(0)).size(), 1);
  records[7].disturbance.migrations = 3;
  EXPECT_THAT(said(records), testing::EndsWith("\nDisturbed while timed: k7 on 1×1, by 3 migrations."));
  for (int i = 10; i < 50; ++i) records[i].disturbance = {0.002 * i, 0, 0.5};
  EXPECT_THAT(said(records), testing::EndsWith("\nDisturbed while timed: 41 of 50 cases, but not the fastest, by up "
                                               "to 10% steal time, 3 migrations and 50% drift."));
  EXPECT_EQ(disturbance_table(group_records(records).at(0)).size(), 41);
  records[0].disturbance.drift = 0.3;
  EXPECT_THAT(said(records), HasSubstr("Run again"));
}

}  // namespace
}  // namespace spmvlab::report
