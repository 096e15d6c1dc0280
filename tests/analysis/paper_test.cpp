// Figures as files, the Markdown summary, and the reports of large sweeps.
#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "analysis/report/page.hpp"
#include "analysis/report/plot.hpp"
#include "analysis/report/selection.hpp"
#include "analysis/report/text.hpp"
#include "analysis/results/store.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/process.hpp"
#include "tests/analysis/reports.hpp"
#include "tests/analysis/sweeps.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;
using namespace test;
using namespace report;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

class Paper : public testing::Test {
 protected:
  std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : fs::directory_iterator(files.figures)) found.insert(entry.path().filename());
    return found;
  }

  std::string figure_file(const std::string& name) const { return read_file(files.figures / name); }

  ScratchDir dir;
  PageFiles files{dir.path() / "report.html", dir.path() / "my figures", dir.path() / "summary.md"};
};

Figure line_figure(const std::string& title) {
  Plot plot;
  plot.add("lines", "1 2\n3 4\n\n\n5 6\n7 8\n\n", title);
  plot.add_key("points", "only a key");
  plot.add("points", "2 7\n", "", "a dot");
  return {"A line, and a dot.", "set xlabel 'n'\nset ylabel 'time (s)'\n" + plot.command(), 300};
}

TEST_F(Paper, EveryFigureHasFourFilesThatTheSummaryLinksTo) {
  write_report(large_sweep({1, 4, 2}), files);
  EXPECT_EQ(names().size(), 4 * after(read_file(files.html), "<figure>").size());
  EXPECT_THAT(names(),
              IsSupersetOf({"matrices-number0-mtx_kernel-comparison.pdf", "matrices-number0-mtx_roofline-on-2x1.svg",
                            "against-the-best-peer-on-2-cores_performance-profile.dat"}));
  EXPECT_THAT(figure_file("matrices-number0-mtx_traffic-on-2x1.dat"), HasSubstr(R"*((points): "format (counted)")*"));
  const std::string summary = read_file(files.markdown);
  for (const std::string& name : names()) {
    EXPECT_THAT(summary, HasSubstr("](my%20figures/" + name + ")"));
    if (name.ends_with(".pdf")) {
      EXPECT_THAT(figure_file(name), StartsWith("%PDF"));
    }
  }
  EXPECT_THAT(summary, AllOf(HasSubstr("## The fastest on each matrix"), HasSubstr("\nFastest: "),
                             HasSubstr("| csr-scalar | 1×1 | 5.00 ms | 0.400 |"), Not(HasSubstr("Phases"))));
}

TEST_F(Paper, AScriptRedrawsItsFigureFromItsDataInAnyFolder) {
  Page page("t");
  page.figure(line_figure("first"));
  page.write(files);
  const std::string data = figure_file("a-line.dat");
  EXPECT_THAT(data,
              AllOf(StartsWith("# A line, and a dot.\n"),
                    HasSubstr("# index 0 (lines): first\n# columns: x = n; y = time (s)\n1 2\n3 4\n\n5 6\n7 8\n\n\n"
                              "# index 1 (points): a dot\n")));
  const auto redrawn = [&] {
    fs::remove(files.figures / "a-line.svg");
    fs::remove(files.figures / "a-line.pdf");
    EXPECT_EQ(Process({"gnuplot", "my figures/a-line.gp"}, {.directory = dir.path()}).wait(60), 0);
    EXPECT_THAT(figure_file("a-line.pdf"), StartsWith("%PDF"));
    return figure_file("a-line.svg");
  };
  const std::string first = figure_file("a-line.svg");
  EXPECT_EQ(redrawn(), first);
  dir.write("my figures/a-line.dat", replace_all(data, "2 7\n", "2 7000\n"));
  EXPECT_THAT(redrawn(), HasSubstr("7000"));
}

TEST_F(Paper, NamesStayTextInFilesAndTheirNames) {
  write_report(hostile_sweep(), files);
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 3);
  ASSERT_GE(names().size(), 24);
  for (const std::string& name : names()) {
    EXPECT_THAT(name, testing::MatchesRegex("[a-z0-9][a-z0-9_-]*\\.(pdf|svg|dat|gp)"));
    const std::string text = figure_file(name);
    if (name.ends_with(".gp")) {
      EXPECT_THAT(text, Not(testing::ContainsRegex("[`@]"))) << name;
    }
    if (name.ends_with(".svg")) {
      EXPECT_THAT(text, Not(testing::ContainsRegex("</script|<img|]]>"))) << name;
    }
    if (!name.ends_with(".dat")) continue;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
      ASSERT_TRUE(line.starts_with('#') || line.find_first_not_of("0123456789 .e+-Na") == std::string::npos) << line;
  }
  EXPECT_THAT(read_file(files.markdown),
              AllOf(Not(HasSubstr("<")), HasSubstr(R"(## ../'a' "b" \`echo x\` \| &lt;/script&gt;&lt;img src=p.png )"
                                                   R"(onerror=f()&gt; &amp;\#x41; \]\]&gt; \@c \\)"
                                                   "\n")));
}

TEST_F(Paper, NamesThatLookAlikeGetFilesOfTheirOwn) {
  Page page("t");
  for (const std::string& section :
       {std::string("a b"), std::string("A/B"), std::string("行列"), std::string(999, 'x')}) {
    page.heading(2, section);
    page.figure(line_figure("'-' with \\"));
  }
  page.write(files);
  EXPECT_THAT(names(), AllOf(testing::SizeIs(16), IsSupersetOf({"a-b_a-line.gp", "a-b_a-line_2.gp", "a-line.gp"})));
}

TEST_F(Paper, NeverReplacesRecords) {
  const auto records = large_sweep({1, 2, 1});
  const fs::path kept = dir.path() / "kept.md";
  append_records(kept, records);
  fs::create_directories(files.figures);
  fs::create_symlink(kept, files.figures / "matrices-number0-mtx_kernel-comparison.pdf");
  for (const PageFiles& wrong :
       {files, PageFiles{kept}, PageFiles{files.html, "", kept}, PageFiles{files.html, "", dir.path() / "new.jsonl"},
        PageFiles{files.html, "", dir.path() / "." / "report.html"}}) {
    EXPECT_THROW(write_report(records, wrong), InputError);
  }
  EXPECT_EQ(read_records(kept).size(), 2);
  EXPECT_FALSE(fs::exists(files.html));
}

TEST(Markdown, TextStartsNoListAndLongFoldsAreCut) {
  Page page("t");
  for (const char* text : {"    - a", "12. b", "1.5 c"}) page.paragraph(text);
  page.folded_table("cases", Table(11, {{"n", "*", Cell::Kind::kNumber}}), "",
                    std::vector<Page::RowExtras>(11, {"", "r"}));
  page.begin_fold("an aside", false);
  page.paragraph("for few readers");
  page.end_fold();
  page.figure(line_figure("first"));
  const std::string text = page.markdown("");
  EXPECT_THAT(text,
              AllOf(StartsWith("# t\n\n\\- a\n\n12\\. b\n\n1\\.5 c\n\n**cases**\n\n| n | remark |\n| ---: | --- |\n"),
                    testing::EndsWith("The first 10 of 11 rows. The HTML report has them all.\n")));
  EXPECT_EQ(after(text, "| \\* | r |\n").size(), 10);
}

TEST(Sorting, EveryShownNumberHasItsValue) {
  for (int power = -10; power <= 12; ++power) {
    const double value = 1.23 * std::pow(10, power);
    for (const auto show : {number, duration}) EXPECT_NEAR(*value_of(show(value)), value, 0.005 * value);
    if (power >= 2) {
      EXPECT_NEAR(*value_of(byte_size(value)), value, 0.005 * value);
    }
  }
  EXPECT_EQ(value_of(with_commas(1234567)), 1234567);
  EXPECT_EQ(value_of(factor(2.5)), 2.5);
  EXPECT_EQ(value_of(percent(-0.25)), -25);
  EXPECT_EQ(value_of("2 s–3 s"), 2);
  for (const char* text : {"", "–", "tie", "nan"}) EXPECT_EQ(value_of(text), std::nullopt);
}

TEST(LargeSweep, EveryMatrixHasASectionInTheContentsAndAShareOfTheFigures) {
  const std::string html = report_of(large_sweep({200, 5, 2}));
  EXPECT_THAT(html, drawn());
  EXPECT_LT(html.size(), 20'000'000);
  const std::string contents = html.substr(0, html.find("</nav>"));
  for (int matrix = 1; matrix <= 200; ++matrix) {
    const std::string anchor = "matrix-" + std::to_string(matrix) + '"';
    ASSERT_NE(contents.find("href=\"#" + anchor), std::string::npos);
    const size_t start = html.find("<section>\n<h2 id=\"" + anchor);
    ASSERT_NE(start, std::string::npos);
    ASSERT_THAT(html.substr(start, html.find("</section>", start) - start),
                AllOf(HasSubstr("<svg"), HasSubstr("10 timed cases"), HasSubstr("no further figures")));
  }
}

TEST(LargeSweep, FiguresSayWhatTheyLeaveOutAndTablesHaveAll) {
  for (const auto& [shape, caption] : {std::pair(SweepShape{4, 25, 20}, "It shows 12 of the 25 kernels"),
                                       std::pair(SweepShape{1, 2000, 1}, "It shows 40 of the 2,000 kernels"),
                                       std::pair(SweepShape{1, 4, 500}, "Of 500 panels, the 24 with the fastest")}) {
    const std::string html = report_of(large_sweep(shape));
    EXPECT_LT(html.size(), 8'000'000);
    EXPECT_NE(html.find(caption), std::string::npos) << caption;
    EXPECT_LE(after(html, "<section>").size(), 9 + shape.matrices);
    EXPECT_GE(after(html, "<tr>").size(), 2000);
    for (const std::string& box : after(html, "viewBox=\"0 0 1080 ")) EXPECT_LE(std::stoi(box), 1400);
  }
}

TEST(LargeSweep, TheBaselineStaysAmongTheFastest) {
  const auto records = large_sweep({1, 100, 1});
  const Group group = group_records(records)[0];
  const Cases kept = fastest_series(group, 5).group.timed;
  ASSERT_EQ(kept.size(), 5);
  EXPECT_THAT(kept, IsSupersetOf({group.timed[0], group.timed[1], group.timed[2], records.data(), &records[1]}));
  EXPECT_EQ(fastest_series(group, 100).note, "");
}

TEST_F(Paper, TheFolderHasTheFiguresThatThePageLeavesOut) {
  Page page("t");
  page.limit_figures(1);
  for (int i = 0; i < 3; ++i) page.figure(line_figure("first"));
  page.write(files);
  EXPECT_EQ(after(read_file(files.html), "<svg").size(), 1);
  EXPECT_EQ(names().size(), 12);
}

}  // namespace
}  // namespace spmvlab
