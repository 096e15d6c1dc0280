#include "experiments/sweep/runner.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "experiments/build_info.hpp"
#include "experiments/sweep/journal.hpp"
#include "experiments/sweep/launcher.hpp"
#include "experiments/sweep/progress.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

Record::Provenance provenance_of(const Config& config, const Cluster& cluster, const std::string& started) {
  const auto distinct = [&](auto describe) {
    std::vector<std::string> texts;
    for (const Topology& node : cluster.nodes)
      if (const std::string text = std::invoke(describe, node); !std::ranges::contains(texts, text))
        texts.push_back(text);
    return join(texts, " + ");
  };
  utsname system{};
  uname(&system);
  return {.version = kVersion,
          .compiler = kCompiler,
          .flags = kFlags,
          .mpi = "",
          .host = distinct(&Topology::host),
          .cpu = distinct(&Topology::cpu_model),
          .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          .topology = distinct(&Topology::summary),
          .started = started,
          .config = config.text};
}

/// Runs the job's cases once, and notes each as it ends. A crash or a time-out fails the case that was running, and the
/// others start again.
void run_pass(const Cluster& cluster, Job job, Launch launch, Journal& journal) {
  while (!job.cases.empty()) {
    std::vector<bool> ended(job.cases.size());
    int running = -1;
    launch.on_event = [&](const Event& event) {
      if (event.kind == Event::Kind::enter) running = event.index;
      if (event.kind != Event::Kind::result) return;
      running = -1;
      ended.at(event.index) = true;
      journal.add_pass(*event.record);
    };
    std::string failure;
    try {
      failure = run_workers(cluster, job, launch).value_or("the worker ended before its work did");
    } catch (const InputError& error) {
      failure = error.what();
    }
    for (int index = -1; Record& record : std::exchange(job.cases, {})) {
      if (ended[++index]) continue;
      if (running >= 0 && index != running) {
        job.cases.push_back(std::move(record));
        continue;
      }
      record.status = "failed";
      record.reason = failure;
      journal.add_pass(record);
    }
  }
}

/// The group without the cases that have had this pass, or need none.
Group due_in(const Group& group, int pass, const Journal& journal) {
  Group due = group;
  std::erase_if(due.cases, [&](const Record& planned) { return !journal.needs_pass(planned, pass); });
  return due;
}

class Runner {
 public:
  Runner(const Config& config, const Cluster& cluster, const std::string& started, Journal& journal, Progress& progress)
      : config_(config),
        cluster_(cluster),
        provenance_(provenance_of(config, cluster, started)),
        journal_(journal),
        progress_(progress) {}

  void run(const MatrixPlan& plan) {
    std::vector<Record> complete;
    for (int pass = 0; pass < plan.passes; ++pass) {
      for (const Group& group : plan.groups) {
        run_group(plan, due_in(group, pass, journal_), pass);
        if (pass + 1 < plan.passes) continue;
        for (const Record& planned : group.cases) complete.push_back(stamped(planned));
        // Cases that never reached a worker learn the matrix's size from those that do, so they may have to wait.
        const auto counted = journal_.counted_matrix(plan);
        if (counted || &group == &plan.groups.back()) journal_.conclude(std::exchange(complete, {}), counted);
      }
    }
  }

 private:
  Record stamped(Record record) const {
    record.provenance = provenance_;
    return record;
  }

  void run_group(const MatrixPlan& plan, const Group& group, int pass) {
    if (group.cases.empty()) return;
    progress_.begin(fmt::format("{} on {}x{}, pass {} of {}", plan.name, group.layout.ranks, group.layout.threads,
                                pass + 1, plan.passes),
                    estimated_seconds(config_, plan, group));
    Job job;
    job.layout = group.layout;
    job.power = config_.power;
    job.first_pass = pass == 0;
    job.plugins = config_.plugins;
    if (plan.source) job.matrix = plan.source->identity();
    job.stop = {config_.stop.precision, config_.stop.max_seconds / plan.passes,
                std::max<int>(3, ceil_div(config_.stop.least_rounds, plan.passes))};
    job.counters = pass == 0 ? config_.counters : "off";
    job.counter_groups = config_.counter_groups;
    job.simulation = pass == 0 ? config_.simulation : "off";
    for (const Record& planned : group.cases) {
      job.cases.push_back(stamped(planned));
      // Shares that are weighted anew may not suit what was chosen for the old ones.
      if (pass > 0 && planned.partition != "weighted") job.cases.back().chosen = journal_.first_pass(planned).chosen;
    }
    run_pass(cluster_, job, {group.oversubscribed, config_.timeout_seconds, {}, [&] { progress_.refresh(); }},
             journal_);
  }

  const Config& config_;
  const Cluster& cluster_;
  Record::Provenance provenance_;
  Journal& journal_;
  Progress& progress_;
};

}  // namespace

std::vector<Record> run_sweep(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster,
                              const ResultsFolder& folder) {
  Journal journal(folder);
  int launches = 0;
  double work = 0;
  for (const MatrixPlan& plan : plans) {
    for (int pass = 0; pass < plan.passes; ++pass) {
      for (const Group& group : plan.groups) {
        const Group due = due_in(group, pass, journal);
        launches += due.cases.empty() ? 0 : 1;
        work += estimated_seconds(config, plan, due);
      }
    }
  }
  Progress progress(launches, work);
  Runner runner(config, cluster, folder.started(), journal, progress);
  for (const MatrixPlan& plan : plans) runner.run(plan);
  return journal.records();
}

}  // namespace spmvlab
