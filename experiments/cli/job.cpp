#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "experiments/cli/experiment.hpp"
#include "experiments/sweep/plan.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/spec.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

/// The CPUs that the sweep needs on each node; empty if it takes whatever a node has.
std::optional<int64_t> cpus_of_a_node(const Config& config, int64_t nodes) {
  int64_t most = 1;
  for (const Axes& axes : config.sweeps) {
    if (axes.cores != Axes().cores || axes.pinnings != Axes().pinnings) return std::nullopt;
    for (const auto [count, per] : axes.ranks) {
      for (const int threads : axes.threads) {
        if (count == kAll || threads == kAll || per == RankCount::Per::numa) return std::nullopt;
        most = std::max(most, (per == RankCount::Per::node ? count : ceil_div(count, nodes)) * threads);
      }
    }
  }
  return most;
}

class JobCommand final : public Command {
  Usage usage() override {
    return {"job",
            "Prints a Slurm batch script for a sweep",
            {{"CONFIG", "", "a JSON file", &config_, true},
             {"--nodes", "N", "how many to ask for, if the config names no hosts", &nodes_},
             {"-o,--output", "DIR", "a folder for the results (default: a new one in results/)", &folder_},
             {"--set", "KEY=VALUE", "overrides a key of the config", &settings_}},
            "Options given to sbatch override the script's. A job resumes if it is requeued or, with -o, submitted "
            "again.\n\nExample:\n  spmvlab job my.json --nodes 4 > my.sh && "
            "sbatch --partition=short my.sh"};
  }

  ExitStatus run() override {
    const Config config = load_config(config_, settings_);
    const int64_t nodes = config.hosts.empty() ? to_integer(nodes_).value_or(0) : std::ssize(config.hosts);
    if (nodes < 1 || nodes > kMostRanksOrThreads)
      throw InputError("--nodes must be a positive whole number, not '" + nodes_ + "'");
    // The nodes are unknown until the job runs, so the estimate takes them to be like this one.
    const std::vector<MatrixPlan> plans = plan_sweep(config, {std::vector(nodes, Topology::local())});
    size_t cases = 0;
    for (const MatrixPlan& plan : plans)
      for (const Group& group : plan.groups) cases += group.cases.size();
    const int64_t minutes = std::llround(std::ceil(estimated_seconds(config, plans) / 60));
    const int64_t limit = 2 * minutes + 5;
    const auto cpus = cpus_of_a_node(config, nodes);
    std::string name = config.name;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '-');
    std::vector<std::string> words{fs::canonical("/proc/self/exe"), "run", fs::absolute(config_)};
    for (const std::string& setting : settings_) words.push_back("--set=" + setting);
    if (!folder_.empty()) words.push_back("--output=" + folder_);
    std::ranges::transform(words, words.begin(), shell_word);
    // A job that is queued again keeps its number.
    words.push_back(folder_.empty() ? "${SLURM_JOB_ID:+--output=results/" + name + "-$SLURM_JOB_ID --resume}"
                                    : "--resume");

    std::cout << fmt::format("#!/bin/sh\n# {} cases, estimated at {} min. The limit allows twice that, and 5 more.\n",
                             cases, minutes)
              << fmt::format("#SBATCH --job-name=spmvlab-{}\n#SBATCH --time={}:{:02}:00\n", name, limit / 60,
                             limit % 60)
              << fmt::format("#SBATCH --nodes={}\n#SBATCH --ntasks-per-node=1\n", nodes)
              << (config.hosts.empty() ? "" : "#SBATCH --nodelist=" + join(config.hosts, ",") + "\n")
              << (cpus ? fmt::format("#SBATCH --cpus-per-task={}\n", *cpus) : "#SBATCH --exclusive\n")
              << "\n# spmvlab starts and pins its own ranks, on the nodes and CPUs of the allocation.\n"
              << "cd " << shell_word(fs::current_path()) << " || exit\nexec " << join(words, " ") << '\n';
    return kDone;
  }

  std::string config_;
  std::string nodes_ = "1";
  std::string folder_;
  std::vector<std::string> settings_;
};

}  // namespace

std::unique_ptr<Command> job_command() { return std::make_unique<JobCommand>(); }

}  // namespace spmvlab
