#include "tests/analysis/browser.hpp"

#include <gmock/gmock.h>

#include "analysis/report/page.hpp"
#include "tests/analysis/reports.hpp"
#include "tests/analysis/sweeps.hpp"

namespace spmvlab {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class InChromium : public testing::Test {
 protected:
  void SetUp() override {
    if (Browser::program().empty()) GTEST_SKIP() << "no chromium on the PATH";
    browser.emplace();
  }

  void open(const std::string& html, bool with_scripts = true) {
    browser->open(dir.write("page.html", html), with_scripts);
  }

  /// The first cell of each row of the first table, remarks included.
  std::string rows() {
    return browser->evaluate("[...document.querySelector('tbody').rows].map(r => r.cells[0].textContent).join(' ')");
  }

  static std::string button(int column) {
    return "document.querySelectorAll('th button')[" + std::to_string(column) + "]";
  }

  ScratchDir dir;
  std::optional<Browser> browser;
};

std::string page_with_a_table() {
  constexpr auto kNumber = report::Cell::Kind::kNumber;
  report::Table table;
  for (const auto& [name, time, size] : {std::tuple("k10", "1.20 ms", "950 kB"), std::tuple("k9", "", "1,200 GB"),
                                         std::tuple("k2", "800 µs", "2.00 MB"), std::tuple("k1", "3.00 s", "–")}) {
    table.push_back({{"kernel", name}, {"time", time, kNumber}, {"size", size, kNumber}});
  }
  report::Page page("a table");
  page.table(table, {{"", "of-k10"}, {}, {"", "of-k2"}, {}});
  return page.render();
}

TEST_F(InChromium, AReportHasNoScriptErrorAndMakesNoRequest) {
  auto records = hostile_sweep();
  records.push_back(on("b", timed("auto", 0.5)));
  open(report_of(records));
  EXPECT_EQ(browser->evaluate("document.querySelector('#matrix-1').textContent").get<std::string>().find(kHostileName),
            0);
  EXPECT_EQ(browser->evaluate("document.scripts.length + ' ' + document.images.length"), "1 0");
  EXPECT_GE(browser->evaluate("document.querySelectorAll('section figure > svg').length"), 6);

  EXPECT_THAT(rows(), testing::StartsWith("../"));
  browser->click(button(3));  // GFLOP/s
  EXPECT_THAT(rows(), testing::StartsWith("b "));
  browser->evaluate("document.querySelectorAll('th button').forEach(button => button.click())");
  EXPECT_THAT(browser->errors, IsEmpty());
  EXPECT_THAT(browser->requests, IsEmpty());
}

TEST_F(InChromium, AScriptErrorIsCaught) {
  open(page_with_a_table() + "<script>no_such_function()</script>");
  EXPECT_THAT(browser->errors, ElementsAre(HasSubstr("no_such_function")));
  EXPECT_THAT(browser->requests, IsEmpty());
}

TEST_F(InChromium, ARequestIsCaught) {
  const std::string style = dir.write("style.css", "p { color: red }");
  open(page_with_a_table() + "<link rel=stylesheet href=style.css>");
  EXPECT_THAT(browser->requests, ElementsAre("file://" + style));
  EXPECT_THAT(browser->errors, IsEmpty());
}

TEST_F(InChromium, ClicksSortByValueAndRemarksFollow) {
  open(page_with_a_table());
  for (const auto& [column, order] :
       {std::pair(1, "k2 of-k2 k10 of-k10 k1 k9"), std::pair(1, "k1 k10 of-k10 k2 of-k2 k9"),
        std::pair(1, "k10 of-k10 k9 k2 of-k2 k1"), std::pair(2, "k10 of-k10 k2 of-k2 k9 k1"),
        std::pair(0, "k1 k2 of-k2 k9 k10 of-k10")}) {
    browser->click(button(column));
    EXPECT_EQ(rows(), order);
  }
  EXPECT_EQ(browser->evaluate("[...document.querySelectorAll('th')].map(th => th.ariaSort).join()"), "ascending,,");
}

TEST_F(InChromium, TheKeyboardSorts) {
  open(page_with_a_table());
  browser->press("Tab", 9);
  browser->press("Tab", 9);
  browser->press("Enter", 13, "\r");
  EXPECT_EQ(rows(), "k2 of-k2 k10 of-k10 k1 k9");
}

TEST_F(InChromium, WithoutScriptsTablesAreWholeAndHaveNoButtons) {
  open(page_with_a_table(), false);
  EXPECT_EQ(rows(), "k10 of-k10 k9 k2 of-k2 k1");
  EXPECT_EQ(browser->evaluate("document.querySelector('thead').innerText.trim()"), "kernel\ttime\tsize");
  EXPECT_EQ(browser->evaluate("document.querySelectorAll('button').length"), 0);
}

}  // namespace
}  // namespace spmvlab
