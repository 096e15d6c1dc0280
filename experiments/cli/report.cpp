#include <iostream>

#include "analysis/report/html.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/results/store.hpp"
#include "experiments/cli/command.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

class Report final : public Command {
  Usage usage() override {
    return {"report",
            "Makes one report from the records of one or more runs",
            {{"DIR", "", "results folders, or results.jsonl files", &runs_, true},
             {"-o,--output", "FILE", "the HTML file (default: report.html, in DIR if there is just one)", &file_}},
            "Example:\n  spmvlab report results/laptop results/cluster -o both.html"};
  }

  ExitStatus run() override {
    std::vector<Record> records;
    for (const std::string& run : runs_) {
      const std::vector<Record> more = read_records(run);
      if (more.empty()) throw InputError(run + " holds no records");
      records.insert(records.end(), more.begin(), more.end());
    }
    std::filesystem::path file = file_.empty() ? "report.html" : file_;
    if (file_.empty() && runs_.size() == 1 && std::filesystem::is_directory(runs_[0])) file = runs_[0] / file;
    if (file.extension() == ".jsonl")
      throw InputError("-o " + file_ + ": a report is HTML, and must not replace records");
    write_report(records, file);
    std::cout << results_table(records) << "\nReport: " << file.string() << '\n';
    return kDone;
  }

  std::vector<std::string> runs_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace spmvlab
