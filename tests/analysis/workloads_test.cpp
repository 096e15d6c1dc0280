// The parts of a report that concern orderings, portraits and the workloads other than one sparse product.
#include <gmock/gmock.h>

#include "analysis/report/figures.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/terminal.hpp"
#include "tests/analysis/records.hpp"
#include "tests/analysis/reports.hpp"

namespace spmvlab::report {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Orderings, NoRatioCrossesThem) {
  const std::vector records = {timed("csr-scalar", 1),
                               timed("auto", 2),
                               peer("mkl", 1),
                               in("random", peer("mkl", 0.5)),
                               in("rcm", timed("auto", 8, 1, 2)),
                               in("rcm", timed("sell", 6)),
                               in("rcm", peer("mkl", 2))};
  const auto groups = group_records(records);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(baseline_ratio(groups[0], records[1]), 2);
  EXPECT_EQ(baseline_ratio(groups[0], records[5]), std::nullopt);
  EXPECT_EQ(speed_up(groups[0], records[4]), std::nullopt);
  const auto races = find_races(groups);
  ASSERT_EQ(races.size(), 3);
  EXPECT_EQ(races[0].title(), "Against the best peer on 1 core (natural order)");
  EXPECT_EQ(races[0].heats.at(0).ratio(), 2);
  EXPECT_EQ(races[1].heats.at(0).ratio(), std::nullopt);
  EXPECT_DOUBLE_EQ(*races[2].heats.at(0).ratio(), 3);
  EXPECT_THAT(results_table(records), AllOf(HasSubstr("layout  ordering"), HasSubstr("Fastest: auto on 1×2, rcm;")));
  EXPECT_THAT(results_table({records[4]}), HasSubstr("entries, rcm order"));
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr(">mkl, random<")));
}

TEST(Orderings, MachinesMeetOnlyInTheSameOneAndAtTheSameK) {
  for (Record other : {in("rcm", with_k(4, timed("a", 2))), with_k(8, timed("a", 2))}) {
    other.provenance.host = "node2";
    EXPECT_THAT(report_of({with_k(4, timed("a", 1)), other}), HasSubstr("No matrix was timed on more than one"));
  }
}

TEST(Comparison, AWideIntervalDoesNotSetTheScale) {
  std::vector records = {timed("a", 2), timed("b", 1)};
  records[0].seconds.low = 1e-6;
  Palette palette;
  EXPECT_THAT(comparison_figures(group_records(records).at(0), palette).at(0).commands, HasSubstr("xrange [0:3.18]"));
}

TEST(Portraits, AreDrawnOnceFromWhicheverRecordHasOne) {
  std::vector records = {timed("a", 2), timed("b", 1), in("rcm", timed("a", 3)), with_k(4, timed("a", 4))};
  EXPECT_THAT(report_of(records), Not(HasSubstr("entries lie")));
  records[1].portrait = records[3].portrait = {2, 2, {5, 0, 1, 7}, {0, 1, 64, 80}, {3, 0, 32, 0}};
  records[2].portrait = {1, 2, {6, 7}, {}, {}};
  const std::string html = report_of(records);
  EXPECT_THAT(html, AllOf(drawn(), HasSubstr("entries in a row")));
  for (const char* once : {">natural order<", ">rcm order<"}) EXPECT_EQ(after(html, once).size(), 1) << once;
  // 32 rows over the 16 lengths from 64 on.
  EXPECT_THAT(portrait_figure("a", group_records(records)).commands, HasSubstr("\n64.5 2\n80.5 2\n"));
}

TEST(Portraits, MayBeEmptyOrBroken) {
  Record record = timed("a", 1);
  record.portrait = {2, 2, {0, 0, 0, 0}, {0, 1}, {1000, 0}};
  EXPECT_THAT(report_of({record}), AllOf(drawn(), HasSubstr("No picture")));
  record.portrait = {2, 2, {1, 1, 1}, {}, {}};
  EXPECT_THAT(report_of({record}), AllOf(drawn(), Not(HasSubstr("entries lie"))));
  record.portrait = {1, 1, {9}, {5, 3, -1}, {1, 1, 1, 1}};
  EXPECT_THAT(report_of({record}), AllOf(drawn(), HasSubstr("entries lie"), Not(HasSubstr("entries in a row"))));
}

TEST(Spmm, IsRankedAndRacedWithinEachK) {
  std::vector<Record> records;
  for (const int k : {32, 4, 8}) {
    for (const Record& record : {timed("csr-scalar", 2), timed("auto", k), peer("mkl", 4)})
      records.push_back(with_k(k, record));
  }
  const auto groups = group_records(records);
  ASSERT_EQ(groups.size(), 3);
  EXPECT_EQ(groups[0].title(), "a (k = 4)");
  EXPECT_EQ(baseline_ratio(groups[2], records[1]), 16);
  const auto races = find_races(groups);
  ASSERT_EQ(races.size(), 3);
  EXPECT_EQ(races[1].title(), "Against the best peer on 1 core (k = 8)");
  EXPECT_EQ(races[1].heats.at(0).ratio(), 2);
  EXPECT_THAT(results_table(records), testing::ContainsRegex("\n +32 +all +1 of 1 +8.00"));

  Palette palette;
  // 2·32·10⁶ flops over 8·(10⁶ + 32·2000) bytes.
  EXPECT_THAT(vectors_figure(groups, records[1], palette).commands,
              AllOf(HasSubstr("\n32 7.5187"), HasSubstr("\n4 4\n8 8\n32 32\n")));
  const std::string html = report_of(records);
  EXPECT_THAT(html, AllOf(drawn(), HasSubstr("vectors (k)"), HasSubstr("id=\"matrix-2\">k = 8<")));
  EXPECT_EQ(after(html, "<svg").size(), after(report_of({records[0], records[1]}), "<svg").size());
}

TEST(Gemm, RacesAcrossSizesAndNamesItsMappings) {
  std::vector<Record> records;
  for (const int size : {100, 200}) {
    records.insert(records.end(), {gemm(size, "cannon", timed("blas", 8, 4)), gemm(size, "fox", timed("blas", 6, 4)),
                                   gemm(size, "own", peer("scalapack", 4, 4))});
  }
  records[0].roofline.peak_gflops = records[0].roofline.bound_gflops;
  EXPECT_EQ(nearness(records[0]), "80% of the peak");
  records.push_back(records[0]);
  records.back().vectors = 7;
  const auto groups = group_records(records);
  ASSERT_EQ(groups.size(), 3);
  EXPECT_EQ(groups[2].shape(), "100 × 100 as a dense matrix, times one of 100 × 7");
  EXPECT_EQ(find_races(groups).at(0).summary(true).matrices, 2);
  EXPECT_THAT(report_of(records),
              AllOf(drawn(), HasSubstr(">blas, fox<"), Not(HasSubstr("csr-scalar")), Not(HasSubstr("few-valued"))));
}

TEST(Shuffle, HasTimesAndRatesButNoRoofline) {
  const std::vector records = {shuffled(1'000'000, 0.02, 1), shuffled(1'000'000, 0.01, 2), shuffled(1000, 1e-5, 1)};
  EXPECT_THAT(results_table(records), AllOf(HasSubstr("million items/s"), HasSubstr("100 million items a second")));
  EXPECT_THAT(shuffle_figure(group_records(records)).commands, HasSubstr("\n1000 0.01\n1000000 20\n"));
  const std::string html = report_of(records);
  EXPECT_THAT(html, AllOf(drawn(), HasSubstr(">1,000 items<"), HasSubstr("efficiency (%)")));
  for (const char* word : {"oofline", "ceiling", "csr-scalar", "GFLOP", "μ", "product"})
    EXPECT_THAT(html, Not(HasSubstr(word)));
  EXPECT_THAT(report_of({records[0]}), drawn());
  EXPECT_THAT(report_of({shuffled(0, 1e-6, 1)}), HasSubstr("there are no items"));
}

}  // namespace
}  // namespace spmvlab::report
