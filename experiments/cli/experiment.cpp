#include "experiments/cli/experiment.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "analysis/report/html.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/results/store.hpp"
#include "experiments/sweep/runner.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/free_memory.hpp"
#include "runtime/process/interruption.hpp"
#include "runtime/sources/memory.hpp"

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

int most_ranks(const MatrixPlan& plan) {
  int most = 1;
  for (const Group& group : plan.groups) most = std::max(most, group.layout.ranks);
  return most;
}

/// On standard error, since scripts read the list of cases.
void print_needs(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster) {
  double least = 0;
  double together = 0;
  for (const MatrixPlan& plan : plans) {
    least = std::max(least, product_bytes(plan.shape));
    for (const Group& group : plan.groups) together = std::max(together, estimated_bytes(plan, group));
  }
  double probes = 0;  // they sweep about eight times the last cache
  for (const Topology& node : cluster.nodes)
    if (const auto levels = node.cache_levels(node.cpus()); !levels.empty())
      probes += 8 * static_cast<double>(levels.back().bytes);
  const FreeMemory free = free_memory();
  const int64_t seconds = std::llround(std::ceil(estimated_seconds(config, plans)));
  std::cerr << fmt::format(
                   "Memory: {} for the largest matrix, and about {} to time a layout's cases together, plus {} for the "
                   "bandwidth probes; {} are free {}\n",
                   memory_text(least), memory_text(together), memory_text(probes),
                   memory_text(static_cast<double>(free.bytes)), free.limit)
            << (seconds < 120 ? fmt::format("Time: about {} s", seconds)
                              : fmt::format("Time: about {} min", ceil_div(seconds, 60)))
            << ", or less if the timings settle early\n";
}

fs::path fresh_folder(const std::string& name) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  const std::string stem = fmt::format("results/{}-{:%Y%m%d-%H%M%S}", name, local);
  fs::path folder = stem;
  // Making it settles which of two runs gets it. ResultsFolder reports why it cannot be made.
  std::error_code error;
  for (int suffix = 2; !fs::create_directories(folder, error) && !error; ++suffix)
    folder = fmt::format("{}-{}", stem, suffix);
  return folder;
}

ExitStatus complete(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster,
                    const ResultsFolder& out) {
  const std::vector<Record> records = run_sweep(config, plans, cluster, out);
  write_csv(out.csv(), records);
  write_report(records, out.report());
  throw_if_interrupted();  // Ctrl-C reaches gnuplot too, so the report may lack figures
  std::cout << results_table(records) << "\nReport: " << out.report().string() << '\n';
  return std::ranges::contains(records, "failed", &Record::status) ? kFailed : kDone;
}

}  // namespace

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return word + "'";
}

std::vector<Option> ExperimentArguments::after(const Option& first) {
  return {first,
          {"-o,--output", "DIR", "a folder for the results (default: a new one in results/)", &folder},
          {"--set", "KEY=VALUE", "overrides a key of the config; VALUE is JSON or plain text", &settings},
          {"--dry-run", "", "checks the input, lists the cases, and gives the memory and time to expect", &dry_run},
          {"--resume", "", "does the rest of an interrupted run, whose folder -o names", &resume}};
}

ExitStatus ExperimentArguments::run(const Config& config) const {
  if (resume && folder.empty()) throw InputError("--resume needs the folder of the interrupted run: add -o DIR");
  const Cluster cluster = Cluster::find(config);
  const std::vector<MatrixPlan> plans = plan_sweep(config, cluster);
  // A fault at the end of the last file must show before anything runs.
  for (const MatrixPlan& plan : plans) {
    if (!plan.source) continue;
    cluster.require_room_for(*plan.source, most_ranks(plan));
    if (!names_generator(plan.source->identity())) plan.source->read_all();
  }
  if (dry_run) {
    print_cases(plans);
    print_needs(config, plans, cluster);
    return kDone;
  }
  const Fingerprint fingerprint = fingerprint_of(config, plans, cluster);
  const fs::path path = folder.empty() ? fresh_folder(config.name) : fs::path(folder);
  defer_interruptions();
  const ResultsFolder out(path, fingerprint, resume);
  const std::string advice =
      fmt::format("\nWhat was measured is kept. To do the rest, repeat the command with {}--resume",
                  folder.empty() ? "-o " + shell_word(path) + " " : "");
  try {
    return complete(config, plans, cluster, out);
  } catch (const Interrupted& interruption) {
    std::cerr << "spmvlab: " << interruption.what() << advice << '\n';
    interruption.end_program();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(error.what() + advice);
  }
}

}  // namespace spmvlab
