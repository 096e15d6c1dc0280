#include "analysis/report/ladder.hpp"

#include "analysis/report/figures.hpp"
#include "tests/analysis/records.hpp"
#include "tests/analysis/reports.hpp"

namespace spmvlab::report {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string cell(const Record& record, const std::string& heading) {
  const std::vector records = {record};
  const Group group = group_records(records).at(0);
  for (const Table& table : {ladder_table(group), split_table(group)}) {
    const auto found = std::ranges::find(table.at(0), heading, &Cell::heading);
    if (found != table[0].end()) return found->text;
  }
  return "no column";
}

Record with_counters(double bytes, Record record) {
  record.counters = {"measured", {}, {}, 1.02, {{"L2", "L2 <miss> ratio", 0.125}}};
  record.traffic.measured_bytes = bytes;
  return record;
}

TEST(Ladder, GivesEachRungAndPartForOneEntry) {
  Record record = with_counters(17e6, simulated(timed("a", 2), 3));
  *record.traffic.simulated_bytes += 1e6;
  const std::pair<const char*, const char*> cells[] = {
      {"μ_min", "8.02"},        {"values", "8.00"},    {"indices", "4.20"},      {"padding", "0.00"},
      {"vectors", "0.20"},      {"format", "12.50"},   {"reloads of x", "3.00"}, {"other", "1.00"},
      {"simulated", "16.50"},   {"measured", "17.00"}, {"L2", "15.50"},          {"α", "0.39"},
      {"calibration", "1.02×"}, {"sets", "1/16"}};
  for (const auto& [heading, text] : cells) EXPECT_EQ(cell(record, heading), text) << heading;
}

TEST(Ladder, ReloadsAreThoseOfTheHoldingLevelAndMayBeNegative) {
  Record record = simulated(timed("a", 2), 3);
  record.traffic.level = "L3";
  record.traffic.levels[1].x_bytes = 0;
  record.roofline.level = "L2";
  EXPECT_EQ(cell(record, "reloads of x"), "-0.10");
  EXPECT_EQ(cell(record, "held in"), "L3");
}

TEST(Ladder, SaysWhyARungIsMissing) {
  std::vector records = {simulated(timed("a", 3)), peer("mkl", 2), timed("old", 1)};
  records[0].counters = {"untrusted", "they read twice the truth", {}, 2};
  records[2].traffic.format_bytes = 13e6;
  EXPECT_THAT(
      ladder_sources(group_records(records).at(0)),
      AllOf(HasSubstr("No format bytes for mkl on 1×1"), HasSubstr("No simulated bytes for mkl on 1×1: only built-in"),
            HasSubstr("No simulated bytes for old on 1×1: the run recorded no simulation"),
            HasSubstr("No measured bytes for a on 1×1: the counters are untrusted")));
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr("format, not split")));
  EXPECT_THAT(report_of({gemm(100, "fox", timed("blas", 5))}), HasSubstr("No traffic ladder"));
  EXPECT_THAT(report_of({shuffled(100, 1e-3, 1)}), Not(HasSubstr("ladder")));
}

TEST(Ladder, FigureCapsItsRowsAndItsAxis) {
  std::vector<Record> records;
  records.reserve(25);
  for (int i = 0; i < 25; ++i) records.push_back(simulated(timed("k" + std::to_string(i), 8 - 0.1 * i)));
  records[3] = simulated(timed("far", 7.7), 500);
  const Figure figure = ladder_figure(group_records(records).at(0));
  EXPECT_THAT(figure.caption, HasSubstr("20 of 25 cases"));
  EXPECT_THAT(figure.commands,
              AllOf(HasSubstr("k19"), Not(HasSubstr("k20")), HasSubstr("to 512 →"), HasSubstr("xrange [0:13.125]")));
  EXPECT_EQ(ladder_table(group_records(records).at(0)).size(), 25);
}

TEST(Ladder, CountersAreDrawnOnlyForACaseInMemory) {
  std::vector records = {with_counters(13e6, simulated(timed("a", 2)))};
  EXPECT_THAT(ladder_figure(group_records(records).at(0)).commands, HasSubstr("measured"));
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr("L2 &lt;miss&gt; ratio"), HasSubstr("0.125")));
  records[0].traffic.level = "L3";
  EXPECT_THAT(ladder_figure(group_records(records).at(0)).commands, Not(HasSubstr("measured")));
}

TEST(Roofline, APointSitsAtTheLevelThatBindsAndNamesItsSource) {
  std::vector records = {simulated(timed("a", 3)), simulated(timed("b", 2)), timed("c", 1)};
  records[0].roofline.level = "L1";
  records[0].roofline.intensity = 0.03125;
  records[1].roofline.basis = "measured";
  Palette palette;
  const Figure figure = roofline_figure(group_records(records).at(0), palette);
  EXPECT_THAT(figure.commands,
              AllOf(HasSubstr("\n0.03125 3\n"), HasSubstr("\n0.16 1\n"), HasSubstr("a (simulated, L1)"),
                    HasSubstr("b (measured, memory)"), HasSubstr("c (modelled, memory)")));
  EXPECT_THAT(figure.caption, AllOf(HasSubstr("counters"), HasSubstr("simulation"), HasSubstr("format's bytes")));
}

}  // namespace
}  // namespace spmvlab::report
