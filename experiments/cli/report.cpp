#include <iostream>

#include "analysis/report/groups.hpp"
#include "analysis/report/html.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/results/store.hpp"
#include "experiments/cli/command.hpp"

namespace spmvlab {
namespace {

class Report final : public Command {
  Usage usage() override {
    return {
        "report",
        "Makes one report from the records of one or more runs",
        {{"DIR", "", "results folders, or results.jsonl files", &runs_, true},
         {"-o,--output", "FILE", "the HTML file (default: report.html, in DIR if there is just one)", &file_},
         {"--figures", "FOLDER", "also writes each figure as PDF and SVG, with its data and gnuplot script", &figures_},
         {"--markdown", "FILE", "also writes a Markdown summary (default with --figures: summary.md in FOLDER)",
          &markdown_}},
        "Examples:\n  spmvlab report results/laptop results/cluster -o both.html\n"
        "  spmvlab report results/cluster --figures paper/figures"};
  }

  ExitStatus run() override {
    std::vector<Record> records;
    for (const std::string& run : runs_) {
      const std::vector<Record> more = read_run(run);
      records.append_range(more);
    }
    report::name_matrices_apart(records);
    std::filesystem::path file = file_.empty() ? "report.html" : file_;
    if (file_.empty() && runs_.size() == 1 && std::filesystem::is_directory(runs_[0])) file = runs_[0] / file;
    report::PageFiles files{file, figures_, markdown_};
    if (!figures_.empty() && markdown_.empty()) files.markdown = files.figures / "summary.md";
    write_report(records, files);
    std::cout << results_table(records) << "\nReport: " << file.string() << '\n';
    if (!figures_.empty()) std::cout << "Figures: " << figures_ << '\n';
    if (!files.markdown.empty()) std::cout << "Summary: " << files.markdown.string() << '\n';
    return kDone;
  }

  std::vector<std::string> runs_;
  std::string file_;
  std::string figures_;
  std::string markdown_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace spmvlab
