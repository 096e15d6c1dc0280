#include "analysis/report/summary.hpp"

#include <gmock/gmock.h>

#include "analysis/report/peers.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/report/text.hpp"
#include "tests/analysis/records.hpp"

namespace spmvlab::report {
namespace {

using namespace test;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

std::string verdict_of(const std::vector<Record>& records) { return verdict(group_records(records).at(0)); }

TEST(Text, NumbersHaveThreeDigits) {
  EXPECT_EQ(number(0.012345), "0.0123");
  EXPECT_EQ(number(9.997), "10.0");
  EXPECT_EQ(number(1234.4), "1234");
  EXPECT_EQ(number({}), "");
  EXPECT_EQ(duration(1.5e-5), "15.0 µs");
  EXPECT_EQ(byte_size(12'345), "12.3 kB");
  EXPECT_EQ(with_commas(1'002'003), "1,002,003");
  EXPECT_EQ(shorten("αβγδεζη", 5), "αβ…ζη");
}

TEST(Verdict, TakesTheBaselineFromTheSameLayout) {
  EXPECT_EQ(
      verdict_of({timed("csr-scalar", 1), timed("csr-scalar", 2, 1, 2), timed("sell", 8, 1, 2), timed("sell", 5)}),
      "Fastest: sell on 1×2; 1.60× the next, 4.00× csr-scalar, 80% of its memory ceiling.");
}

TEST(Verdict, OverlappingIntervalsAreATie) {
  EXPECT_THAT(verdict_of({timed("a", 5), timed("b", 5.09)}), HasSubstr("b on 1×1; tied with the next"));
  EXPECT_THAT(verdict_of({timed("a", 5), timed("b", 5.11)}), HasSubstr("b on 1×1; 1.02× the next"));
}

TEST(Verdict, OneCaseOrNone) {
  EXPECT_EQ(verdict_of({timed("csr-scalar", 5)}), "Only result: csr-scalar on 1×1; 50% of its memory ceiling.");
  EXPECT_EQ(verdict_of({untimed("a", "failed", "row 3"), untimed("b", "skipped", "no AVX")}),
            "No case was timed: 1 skipped, 1 failed.");
}

TEST(SpeedUp, IsAgainstTheSameKernelAndMapping) {
  std::vector records = {timed("a", 2), timed("a", 1), timed("a", 3, 2, 1), timed("a", 1.8, 2, 1), timed("b", 9, 2, 1)};
  records[1].mapping = records[3].mapping = "row";
  const Group group = group_records(records).at(0);
  EXPECT_DOUBLE_EQ(*speed_up(group, records[2]), 1.5);
  EXPECT_DOUBLE_EQ(*speed_up(group, records[3]), 1.8);
  EXPECT_EQ(speed_up(group, records[4]), std::nullopt);
  EXPECT_EQ(group.where(records[3]), "2×1, row");
}

TEST(SpeedUp, IdealIsByCapabilityOnlyOnUnlikeCores) {
  Record serial = timed("a", 2);
  Record wide = timed("a", 3, 2, 2);
  serial.roofline.kinds = wide.roofline.kinds = {{"fast", 1, 1, 50, {}}};
  serial.roofline.capability_gflops = 2;
  wide.roofline.capability_gflops = 6;
  EXPECT_EQ(ideal_speed_up(wide, serial).ratio, 4);
  wide.roofline.kinds[0].name = "slow";
  EXPECT_EQ(ideal_speed_up(wide, serial).ratio, 3);
  wide.roofline.capability_gflops.reset();
  EXPECT_EQ(ideal_speed_up(wide, serial).ratio, 4);
}

TEST(Choices, DropDefaultsAndStopAtThree) {
  Record record;
  record.chosen = {"sell:c=8,sigma=256,load=scalar", "sell:c=16,sigma=256,load=scalar", "sell"};
  EXPECT_EQ(choices(record), "sell and sell:c=16");
  record.chosen.insert(record.chosen.end(), {"theirs:c=8", "sell:new=1", "not:a spec"});
  EXPECT_EQ(choices(record), "sell, sell:c=16, theirs:c=8 and 2 more");
}

TEST(Groups, MachinesAreNeverCompared) {
  std::vector records = {timed("auto", 2), peer("mkl", 1)};
  records[1].provenance.host = "node2";
  auto groups = group_records(records);
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[1].title(), "a (node2)");
  EXPECT_EQ(find_races(groups).at(0).summary(true).matrices, 0);

  records[1].provenance.host = "node1";
  records[1].provenance.cpu = "another CPU";
  EXPECT_EQ(group_records(records).at(1).title(), "a (another CPU)");
}

TEST(Groups, UnlikeMatricesOfOneNameAreNeverCompared) {
  std::vector records = {timed("auto", 2), timed("sell", 1)};
  name_matrices_apart(records);
  EXPECT_EQ(records[1].matrix.name, "a");
  records[1].matrix.nnz = 7;
  name_matrices_apart(records);
  EXPECT_EQ(group_records(records).at(1).title(), "a [1,000 × 1,000, 7 entries]");
}

TEST(Groups, ARunIsNamedWhereItRepeatsACase) {
  std::vector records = {timed("a", 2), timed("b", 1)};
  records[1].provenance.started = "later";
  EXPECT_EQ(group_records(records).at(0).where(records[1]), "1×1");
  records[1].kernel = "a";
  EXPECT_EQ(group_records(records).at(0).where(records[1]), "1×1, later");
}

TEST(Peers, MeetOnEqualCores) {
  const std::vector records = {timed("auto:calls=9", 8, 1, 2),
                               timed("sell", 9, 1, 2),
                               timed("auto", 5),
                               peer("petsc:type=aij", 1, 2, 1),
                               peer("petsc:type=sell", 4, 2, 1),
                               peer("mkl", 2, 1, 2),
                               on("b", timed("sell", 8, 2, 1), true),
                               on("b", peer("mkl", 1, 1, 2), true),
                               on("c", peer("mkl", 1, 1, 2))};
  const auto groups = group_records(records);
  const auto races = find_races(groups);
  ASSERT_EQ(races.size(), 1);
  const Race& race = races[0];
  EXPECT_EQ(race.title(), "Against the best peer on 2 cores");
  EXPECT_EQ(race.heats.at(0).ours->kernel, "auto:calls=9");
  EXPECT_EQ(race.heats.at(0).best_peer->kernel, "petsc:type=sell");
  EXPECT_EQ(race.heats.at(2).ratio(), std::nullopt);
  EXPECT_EQ(race.summary(true).matrices, 2);
  EXPECT_DOUBLE_EQ(*race.summary(true).geometric_mean, 4);
  EXPECT_DOUBLE_EQ(*race.summary(true).minimum, 2);
  EXPECT_DOUBLE_EQ(*race.summary(false).geometric_mean, 2);

  const auto lines = performance_profile(race);
  ASSERT_EQ(lines.size(), 3);
  EXPECT_THAT(lines[0].slowdowns, ElementsAre(1, 1));
  EXPECT_THAT(lines[1].slowdowns, ElementsAre(1, DoubleEq(4), DoubleEq(8)));
  EXPECT_EQ(lines[2].library, "petsc");
  EXPECT_THAT(lines[2].slowdowns, ElementsAre(DoubleEq(2)));
}

TEST(Terminal, ShowsAnAlignedTableAndWhatWasNotTimed) {
  std::vector records = {timed("csr-scalar", 2), timed("auto", 5), untimed("csr-avx512", "skipped", "no\nAVX-512")};
  records[1].chosen = {"sell", "sell"};
  records[1].why = "it won the timing";
  EXPECT_EQ(results_table(records), R"(a: 1,000 × 1,000, 1,000,000 entries
  kernel      layout  GFLOP/s  95% interval  vs csr-scalar  of ceiling  level
  auto        1×1        5.00     4.95–5.05          2.50×         50%  memory
  csr-scalar  1×1        2.00     1.98–2.02          1.00×         20%  memory
  skipped csr-avx512: no AVX-512
  On 1×1, auto chose sell: it won the timing
  Fastest: auto on 1×1; 2.50× the next, 2.50× csr-scalar, 50% of its memory ceiling.
  No one limit shows: it reaches 50% of its memory ceiling, and reloads of x were not simulated. Try simulation=sampled,
    which counts the reloads of x; or threads=all, if there are more cores.
)");
}

TEST(Terminal, FitsItsColumnsAndEndsWithThePeers) {
  std::vector records = {timed("sell:c=8,sigma=256,load=gather", 6, 16, 16), timed("csr-scalar", 2, 16, 16),
                         peer("mkl", 3, 16, 16),
                         untimed("coo", "failed", replace_all(std::string(60, 'x'), "x", "why "))};
  records[0].mapping = "checkerboard";
  const std::string text = results_table(records);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(characters(line), 120) << line;
  EXPECT_THAT(text, testing::ContainsRegex("geometric mean.*all +1 of 1 +2.00"));
}

}  // namespace
}  // namespace spmvlab::report
