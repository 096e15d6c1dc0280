#include "experiments/cli/experiment.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <iostream>

#include "analysis/report/html.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/results/store.hpp"
#include "experiments/sweep/runner.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

void print_cases(const std::vector<MatrixPlan>& plans) {
  size_t count = 0;
  for (const MatrixPlan& plan : plans) {
    for (const Group& group : plan.groups) {
      count += group.cases.size();
      for (const Record& record : group.cases)
        std::cout << record.case_id << (record.oversubscribed ? "  (oversubscribed)" : "")
                  << (record.reason ? "  (skipped: " + *record.reason + ")" : "") << '\n';
    }
  }
  std::cout << count << (count == 1 ? " case\n" : " cases\n");
}

fs::path fresh_folder(const std::string& name) {
  const std::string stem = fmt::format("results/{}-{:%Y%m%d-%H%M%S}", name, fmt::localtime(std::time(nullptr)));
  fs::path folder = stem;
  for (int suffix = 2; fs::exists(folder); ++suffix) folder = fmt::format("{}-{}", stem, suffix);
  return folder;
}

/// Creates the results file, which must be new, so that no run adds to or replaces another's.
void claim(const fs::path& folder) {
  try {
    fs::create_directories(folder);
    const Descriptor results(folder / kResultsFile, O_WRONLY | O_CREAT | O_EXCL);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::file_exists || !fs::is_directory(folder)) throw InputError(error.what());
    throw InputError(folder.string() + " already holds results; choose another folder with -o");
  }
}

}  // namespace

std::vector<Option> ExperimentArguments::after(const Option& first) {
  return {first,
          {"-o,--output", "DIR", "a folder for the results (default: a new one in results/)", &folder},
          {"--set", "KEY=VALUE", "overrides a key of the config; VALUE is JSON or plain text", &settings},
          {"--dry-run", "", "checks the input and lists the cases without running them", &dry_run}};
}

ExitStatus ExperimentArguments::run(const Config& config) const {
  const Cluster cluster = Cluster::find(config);
  const std::vector<MatrixPlan> plans = plan_sweep(config, cluster);
  // A fault at the end of the last file must show before anything runs.
  for (const MatrixPlan& plan : plans) {
    if (!plan.source) continue;
    cluster.require_room_for(*plan.source);
    if (!names_generator(plan.source->identity())) plan.source->read_all();
  }
  if (dry_run) {
    print_cases(plans);
    return kDone;
  }
  const fs::path out = folder.empty() ? fresh_folder(config.name) : fs::path(folder);
  claim(out);
  const std::vector<Record> records = run_sweep(config, plans, cluster, out);
  write_csv(out / "results.csv", records);
  write_report(records, out / "report.html");
  std::cout << results_table(records) << "\nReport: " << (out / "report.html").string() << '\n';
  return std::ranges::count(records, "failed", &Record::status) > 0 ? kFailed : kDone;
}

}  // namespace spmvlab
