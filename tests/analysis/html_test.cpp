#include "analysis/report/html.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "analysis/report/gnuplot.hpp"
#include "tests/analysis/records.hpp"
#include "tests/analysis/reports.hpp"

namespace spmvlab {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::vector<Record> sweep() {
  return {timed("csr-scalar", 2), timed("csr-scalar", 3, 1, 2), timed("auto", 4),
          timed("auto", 7, 1, 2), peer("mkl", 5, 2, 1),         untimed("coo", "failed", "row 7 is wrong")};
}

TEST(Html, HasEveryPartInOrder) {
  auto records = sweep();
  for (Record& record : records) record.provenance.config = "the config";
  records[3].placement = {{"node1", {0, 1, 2, 8}}, {"node1", {4}}};
  const std::string html = report_of(records);
  size_t at = 0;
  for (const char* part :
       {"The fastest on each matrix", "Against the best peer on 2 cores", "Performance profile", "Fastest: auto on 1×2",
        "intensity, modelled (flop/byte)", "μ_min, 0.249", "no counters here", "95% interval.", "efficiency (%)",
        "μ format", "row 7 is wrong", "node1 [0-2,8] [4]"}) {
    at = html.find(part, at);
    ASSERT_NE(at, std::string::npos) << part;
  }
  EXPECT_EQ(after(html, "<svg").size(), 4);
  EXPECT_EQ(after(html, "the config").size(), 1);
  EXPECT_EQ(after(html, "no counters here").size(), 1);
}

TEST(Html, IdsAreUniqueAndEveryLinkStaysInside) {
  const std::string html = report_of(sweep());
  std::set<std::string> targets;
  for (const std::string quote : {"'", "\""}) {
    for (const std::string& id : after(html, " id=" + quote)) EXPECT_TRUE(targets.insert("#" + id).second) << id;
  }
  ASSERT_GT(targets.size(), 20);
  for (const std::string quote : {"'", "\""}) {
    for (const std::string& link : after(html, "href=" + quote)) EXPECT_TRUE(targets.contains(link)) << link;
  }
}

TEST(Html, NamesStayText) {
  const std::string name = "'a_b' `echo x` @c\n\"<script>\" %s &#x41; \\";
  auto records = sweep();
  records[2].kernel = records[3].kernel = records[4].kernel = name;
  records[5].reason = name;
  for (Record& record : records) record.matrix.name = record.provenance.config = record.provenance.host = name;
  EXPECT_THAT(report_of(records),
              AllOf(Not(HasSubstr("<script>\"")), Not(HasSubstr("figures are missing")),
                    HasSubstr("'a_b' `echo x` @c\n&quot;&lt;script&gt;&quot; %s &amp;#x41; \\</h2>"),
                    HasSubstr(R"('a_b' `echo x` @c "&lt;script>" %s &#x26;#x41; \</t)")));
}

TEST(Html, OnlyModelledPointsAreCalledSo) {
  std::vector records = {timed("counted", 2), timed("guessed", 3)};
  records[0].roofline.basis = "measured";
  records[0].intensity.measured = 0.1;
  EXPECT_THAT(report_of(records), AllOf(HasSubstr("guessed (modelled)"), Not(HasSubstr("counted (modelled)"))));
  records.pop_back();
  EXPECT_THAT(report_of(records), AllOf(HasSubstr("intensity, measured"), Not(HasSubstr("odelled"))));
}

TEST(Html, LongLegendsStayInsideTheirFigures) {
  std::vector<Record> records;
  for (int k = 1; k <= 30; ++k) {
    for (const int threads : {1, 2}) {
      records.push_back(timed("sell:c=8,load=gather,sigma=" + std::to_string(k), 0.1 * k * threads, 1, threads));
    }
  }
  const auto places = after(report_of(records), "translate(");
  ASSERT_GT(places.size(), 200);
  for (const std::string& place : places) ASSERT_LT(std::stod(place), report::kFigureWidth);
}

TEST(Html, SaysWhyAFigureIsLeftOut) {
  EXPECT_THAT(report_of({}), HasSubstr("no records"));
  EXPECT_THAT(report_of({untimed("a", "failed", "it crashed")}),
              AllOf(HasSubstr("it crashed"), Not(HasSubstr("<svg"))));
  EXPECT_THAT(report_of({timed("a", 1)}), AllOf(HasSubstr("only one layout"), HasSubstr("<svg")));
  EXPECT_THAT(report_of({timed("a", 1, 2, 1), timed("a", 1, 1, 2)}), HasSubstr("no kernel was timed both on 1×1"));

  Record empty = timed("a", 1);
  empty.matrix.nnz = 0;
  empty.gflops = 0;
  EXPECT_THAT(report_of({empty}), AllOf(HasSubstr("No roofline"), HasSubstr("time (µs)")));
}

TEST(Html, KeepsItsTablesWithoutAWorkingGnuplot) {
  const ScratchDir bin;
  const char* given = std::getenv("PATH");
  const std::string path = given != nullptr ? given : "";
  setenv("PATH", bin.path().c_str(), 1);
  const std::string missing = report_of(sweep());
  std::filesystem::permissions(bin.write("gnuplot", "#!/bin/sh\necho no fonts >&2\nexit 1\n"),
                               std::filesystem::perms::owner_all);
  const std::string broken = report_of(sweep());
  setenv("PATH", path.c_str(), 1);

  EXPECT_THAT(missing, AllOf(HasSubstr("figures are missing: cannot start 'gnuplot'"), HasSubstr("μ format")));
  EXPECT_THAT(broken, AllOf(HasSubstr("status 1: no fonts"), HasSubstr("μ format"), Not(HasSubstr("<svg"))));
}

}  // namespace
}  // namespace spmvlab
