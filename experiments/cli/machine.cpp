#include <fmt/format.h>

#include <iostream>

#include "analysis/results/json.hpp"
#include "experiments/cli/arguments.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/core/isa.hpp"

namespace spmvlab {
namespace {

struct Survey {
  Record record;
  Text advice;
};

Survey survey(int threads, const std::string& cores = "all") {
  Job job;
  job.task = Job::Task::survey;
  job.layout = {1, threads, "compact", cores};
  job.counters = "auto";
  Survey found;
  const auto note = [&](const Event& event) {
    if (event.kind == Event::Kind::result) found.record = *event.record;
    if (event.kind == Event::Kind::advice) found.advice = event.text;
  };
  if (const auto failure = run_workers(Cluster::local(), job, {.on_event = note})) throw std::runtime_error(*failure);
  return found;
}

/// Each kind's cores, fastest kind first, as lists of CPUs.
std::vector<std::vector<std::vector<int>>> core_kinds(const Topology& node) {
  std::vector<std::vector<std::vector<int>>> kinds;
  for (const Core& core : node.cores) {
    kinds.resize(std::max<size_t>(kinds.size(), core.kind + 1));
    kinds[core.kind].push_back(core.cpus);
  }
  return kinds;
}

Json counters_as_json(const Survey& survey) {
  const Record::Counters& counters = survey.record.counters;
  if (survey.advice)
    return {{"available", false},
            {"reason", or_null(counters.reason)},
            {"advice", *survey.advice},
            {"calibration", nullptr}};
  const Json calibration{{"trusted", counters.status == "measured"},
                         {"ratio", or_null(counters.calibration)},
                         {"reason", or_null(counters.reason)}};
  return {{"available", true}, {"reason", nullptr}, {"advice", nullptr}, {"calibration", calibration}};
}

std::string counters_as_text(const Survey& survey) {
  const Record::Counters& counters = survey.record.counters;
  if (counters.status == "measured")
    return fmt::format(
        "Counters work: runs will measure memory traffic with likwid.\n"
        "On a sweep of known traffic they read {:.2f} times the truth.\n",
        *counters.calibration);
  return fmt::format("Counters are {}, so runs will model memory traffic: {}\n{}", counters.status, *counters.reason,
                     survey.advice ? *survey.advice + "\n" : "");
}

Json as_json(const Topology& node, const std::vector<Survey>& surveys) {
  Json json{{"schema", 1},
            {"host", node.host},
            {"cpu", node.cpu_model},
            {"isa", to_string(usable_isa())},
            {"packages", node.packages},
            {"numa_domains", node.numa_domains},
            {"cores", node.cores.size()},
            {"cpus", node.cpus()},
            {"memory_bytes", node.memory_bytes}};
  for (const auto& cores : core_kinds(node)) json["core_kinds"].push_back({{"cores", cores}});
  for (const Cache& cache : node.caches)
    json["caches"].push_back({{"level", cache.level},
                              {"bytes", cache.bytes},
                              {"line_bytes", cache.line_bytes},
                              {"ways", cache.ways},
                              {"cpus", cache.cpus}});
  for (const auto& [record, advice] : surveys) {
    Json bandwidths;
    for (const auto& [level, rate] : record.roofline.ceilings) bandwidths[level] = rate;
    json["ceilings"].push_back({{"cpus", record.placement[0].cpus},
                                {"peak_gflops", *record.roofline.peak_gflops},
                                {"gbytes_per_second", bandwidths}});
  }
  json["counters"] = counters_as_json(surveys.back());
  return json;
}

std::string as_text(const Topology& node, const std::vector<Survey>& surveys) {
  std::string text = fmt::format("{}: {}, {}\n{}\n\nCeilings (read bandwidth, and multiply-adds on registers)\n",
                                 node.host, node.cpu_model, to_string(usable_isa()), node.summary());
  for (const auto& [record, advice] : surveys) {
    const size_t cores = record.placement[0].cpus.size();
    text += fmt::format("{:>4} {:<6}", cores, cores == 1 ? "core" : "cores");
    for (const auto& [level, rate] : record.roofline.ceilings) text += fmt::format("  {} {:5.1f} GB/s", level, rate);
    const bool one_of_several = cores == 1 && core_kinds(node).size() > 1;
    text += fmt::format("  peak {:5.1f} GFLOP/s{}\n", *record.roofline.peak_gflops,
                        one_of_several ? fmt::format("  (kind {})", record.placement[0].core_kind[0]) : "");
  }
  return text + "\n" + counters_as_text(surveys.back());
}

class Machine final : public Command {
  Usage usage() override {
    return {"machine",
            "Describes this machine, measures its ceilings, and says whether counters work",
            {json_option(json_)},
            "It covers the CPUs that this process is allowed: try it under taskset. Run nothing else meanwhile."};
  }

  ExitStatus run() override {
    const Topology node = Topology::local();
    // One core of each kind, and then all together.
    std::vector<Survey> surveys;
    for (size_t kind = 0; kind < core_kinds(node).size(); ++kind) surveys.push_back(survey(1, std::to_string(kind)));
    if (node.cores.size() > 1) surveys.push_back(survey(static_cast<int>(node.cores.size())));
    std::cout << (json_ ? json_text(as_json(node, surveys), 2) + "\n" : as_text(node, surveys));
    return kDone;
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> machine_command() { return std::make_unique<Machine>(); }

}  // namespace spmvlab
