// The parts of a report that concern several ranks, kinds of core or machines, and the power method.
#include <gmock/gmock.h>

#include "analysis/report/balance.hpp"
#include "analysis/report/figures.hpp"
#include "analysis/report/terminal.hpp"
#include "tests/analysis/records.hpp"
#include "tests/analysis/reports.hpp"

namespace spmvlab::report {
namespace {

using namespace test;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

std::string note_of(const std::vector<Record>& records) {
  return balance_note(group_records(records).at(0), records[0]);
}

TEST(Balance, SaysWhyTheStragglerIsLate) {
  Record record = spread({10, 30});
  EXPECT_EQ(note_of({record}),
            "With auto on 2×1, rank 1 on node-b is the straggler: 1.50× the mean compute time. It is slower for each "
            "entry (1.50× the mean time).");
  record.placement[1].core_kind = {1, 1};
  EXPECT_THAT(note_of({record}), EndsWith("not its node's fastest."));
  record.per_rank[1].nnz = 3000;
  EXPECT_THAT(note_of({record}), EndsWith("time. It has more entries (1.50× the mean)."));
  EXPECT_THAT(note_of({spread({10, 11})}), HasSubstr("no rank lags"));
}

TEST(Balance, FeaturesTheFastestOfEachPairAndTheMostImbalanced) {
  std::vector records = {spread({10, 10}, 9), spread({10, 11}, 8), spread({10, 12}, 7), spread({10, 50}, 1),
                         timed("a", 20)};
  records[2].partition = "rows";
  const Featured featured = featured_cases(group_records(records).at(0));
  EXPECT_THAT(featured.leading, ElementsAre(records.data(), &records[3]));
  EXPECT_THAT(featured.others, ElementsAre(&records[2]));
  EXPECT_THAT(results_table(records),
              AllOf(HasSubstr("imbalance"), HasSubstr("rank 1 on node-b is the straggler: 1.67×")));
}

TEST(Ranks, HaveBarsTablesAndOnePictureOfASharedPlacement) {
  Record record = spread({10, 30});
  record.placement[1].host = "<b>`x`";
  const std::string html = report_of({record, on("b", record)});
  EXPECT_THAT(
      html, AllOf(drawn(), HasSubstr("time (µs)"), HasSubstr("sent (kB)"), HasSubstr(">16.0 kB<"), HasSubstr(">2,100<"),
                  HasSubstr(">250 ms<"), HasSubstr("href=\"#placement-1\""), Not(HasSubstr("<b>"))));
  EXPECT_EQ(after(html, "NUMA 0").size(), 2);
}

TEST(Ranks, StaySmallOnManyRanks) {
  for (const int ranks : {128, 600}) {
    Record record = spread(std::vector<double>(ranks, 10));
    if (ranks > 128) record.per_rank[0].bytes_to.clear();
    const std::string html = report_of({record});
    EXPECT_THAT(
        html, AllOf(drawn(), HasSubstr("Filled like node-"), HasSubstr(ranks > 128 ? "Of every 5 ranks" : "to rank")));
    EXPECT_LT(html.size(), 150'000);
  }
}

TEST(Ranks, AnyFieldMayBeEmpty) {
  std::vector records(4, spread({10, 30}));
  records[0].per_rank.clear();
  records[0].placement.clear();
  records[1].per_rank = {{}, {}};
  records[1].balance = {};
  records[2].placement = {{"old", {}}, {"old", {3}}};
  records[2].balance.straggler = 7;
  records[3].per_rank[0].bytes_to = records[3].per_rank[1].bytes_to = {0, 0};
  for (size_t i = 0; i < records.size(); ++i) records[i].matrix.name = std::to_string(i);
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr("No bars"), HasSubstr("rank 7 is the straggler"),
                                        HasSubstr("kind unknown"), HasSubstr("No rank sends anything")));
  EXPECT_THAT(report_of({timed("a", 1, 2)}), Not(HasSubstr("Rank by rank")));
}

TEST(Kinds, EachHasARooflineAndEfficiencyIsByCapability) {
  std::vector records = {timed("a", 2), timed("a", 3, 2)};
  records[0].roofline.kinds = {{"fast", 1, 1, 60, {{"memory", 30}}}};
  records[1].roofline.kinds = {{"fast", 1, 0.75, 60, {{"memory", 30}}}, {"slow", 1, 0.25, 20, {{"memory", 10}}}};
  records[0].roofline.capability_gflops = 2;
  records[1].roofline.capability_gflops = 3;
  const Group group = group_records(records).at(0);
  Palette palette;
  const auto figures = kind_roofline_figures(group, palette);
  ASSERT_EQ(figures.size(), 2);
  EXPECT_THAT(figures[1].commands, AllOf(HasSubstr("peak, 20.0"), HasSubstr("\n0.16 0.75\n")));
  EXPECT_THAT(scaling_figure(group, palette).commands, HasSubstr("\n0 100\n"));
  EXPECT_THAT(report_of(records),
              AllOf(drawn(), HasSubstr("Roofline of slow"), HasSubstr("summed measured capability")));
}

TEST(Loading, NeedsSizesRanksAndBothLoadings) {
  std::vector<Record> records = {on("c:/a.mtx", timed("a", 1))};
  for (const char* loading : {"parallel", "root"}) {
    for (const char* matrix : {"uniform:n=1000,row=8", "uniform:n=20000,row=8"}) {
      for (const int ranks : {1, 2}) {
        Record& record = records.emplace_back(on(matrix, timed("a", ranks, ranks)));
        record.loading = loading;
        record.total_seconds = 0.1;
        record.compute_seconds = 1e-3 / ranks;
      }
    }
  }
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr("loading of uniform:row=8"), HasSubstr("n = 20,000"),
                                        HasSubstr("parallel loading, compute time")));
  std::vector<Record> crowded = records;
  for (Record& record : crowded) record.oversubscribed = record.ranks > 1;
  EXPECT_THAT(report_of(crowded), HasSubstr("only the total time is shown"));
  for (Record& record : crowded) record.oversubscribed = true;
  EXPECT_THAT(report_of(crowded), AllOf(drawn(), HasSubstr("parallel loading, total time"),
                                        Not(HasSubstr("parallel loading, compute time"))));
  records.back().ordering = "rcm";
  EXPECT_THAT(report_of(records), Not(HasSubstr("loading of")));
  records.pop_back();
  EXPECT_THAT(report_of(records), Not(HasSubstr("loading of")));
}

TEST(Power, ShowsTheResultAndItsHistory) {
  std::vector records = {timed("a", 2), timed("b", 1)};
  records[0].power = {-2.9, 0.01, 5, false, {}, {}};
  records[1].power = {-3, 2e-10, 40, true, {1, 20, 40}, {0.5, 1e-5, 0}};
  EXPECT_THAT(results_table(records),
              HasSubstr("b on 1×1: eigenvalue -3, residual 2.0e-10, 40 iterations, converged."));
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr("|Ax − λx| / |λ|"), HasSubstr(">not converged<")));
  EXPECT_THAT(report_of({records[0]}), HasSubstr("No convergence plot"));
}

TEST(Machines, MeetOnTheMatricesThatTheyShare) {
  std::vector records = {timed("a", 2), timed("b", 8), on("other", timed("a", 1)), timed("a", 2)};
  EXPECT_THAT(report_of(records), Not(HasSubstr("machines compared")));
  records[3].provenance.host = "node2";
  EXPECT_THAT(report_of(records), AllOf(drawn(), HasSubstr(">1 of 1<"), HasSubstr(">0 of 1<"), HasSubstr(">0.25×<")));
  EXPECT_THAT(report_of({records[2], records[3]}), HasSubstr("No matrix was timed on more than one"));
}

}  // namespace
}  // namespace spmvlab::report
