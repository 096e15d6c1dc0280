#include "experiments/sweep/runner.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/models/conclusion.hpp"
#include "analysis/results/store.hpp"
#include "experiments/build_info.hpp"
#include "experiments/sweep/launcher.hpp"
#include "experiments/sweep/progress.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

Record::Provenance provenance_of(const Config& config, const Cluster& cluster) {
  const auto distinct = [&](auto describe) {
    std::vector<std::string> texts;
    for (const Topology& node : cluster.nodes)
      if (const std::string text = std::invoke(describe, node); std::ranges::count(texts, text) == 0)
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
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .config = config.text};
}

/// Runs the job's cases once and returns a record for each. A crash or a time-out fails the case that was running, and
/// the others start again.
std::vector<Record> run_pass(const Cluster& cluster, Job job, Launch launch) {
  std::vector<Record> records = job.cases;
  std::vector<Record*> waiting(records.size());
  std::ranges::transform(records, waiting.begin(), [](Record& record) { return &record; });
  while (!waiting.empty()) {
    job.cases.clear();
    for (const Record* record : waiting) job.cases.push_back(*record);
    int running = -1;
    launch.on_event = [&](const Event& event) {
      if (event.kind == Event::Kind::enter) running = event.index;
      if (event.kind == Event::Kind::result) running = -1;
      if (event.kind == Event::Kind::result) *std::exchange(waiting.at(event.index), nullptr) = *event.record;
    };
    std::string failure;
    try {
      failure = run_workers(cluster, job, launch).value_or("the worker ended before its work did");
    } catch (const InputError& error) {
      failure = error.what();
    }
    for (int index = 0; index < std::ssize(waiting); ++index) {
      if (waiting[index] == nullptr || (running >= 0 && index != running)) continue;
      waiting[index]->status = "failed";
      std::exchange(waiting[index], nullptr)->reason = failure;
    }
    std::erase(waiting, nullptr);
  }
  return records;
}

class Runner {
 public:
  Runner(const Config& config, const Cluster& cluster, const std::filesystem::path& folder, Progress& progress)
      : config_(config),
        cluster_(cluster),
        provenance_(provenance_of(config, cluster)),
        journal_(folder / "passes.jsonl"),
        progress_(progress) {}

  std::vector<Record> run(const MatrixPlan& plan) {
    passes_.clear();
    for (int pass = 0; pass < plan.passes; ++pass)
      for (const Group& group : plan.groups) run_group(plan, group, pass);

    std::vector<Record> records;
    for (const Group& group : plan.groups)
      for (const Record& planned : group.cases)
        records.push_back(planned.ok() ? conclude(passes_[planned.case_id]) : stamped(planned));
    // Cases that never reached a worker learn the matrix's size from those that did.
    const auto counted =
        std::ranges::find_if(records, [](const Record& record) { return record.matrix.nnz.has_value(); });
    if (counted != records.end())
      for (Record& record : records)
        if (!record.matrix.nnz) record.matrix = counted->matrix;
    return records;
  }

  void forget_passes() const { std::filesystem::remove(journal_); }

 private:
  Record stamped(Record record) const {
    record.provenance = provenance_;
    return record;
  }

  void run_group(const MatrixPlan& plan, const Group& group, int pass) {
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
      const std::vector<Record>& earlier = passes_[planned.case_id];
      if (!planned.ok() || (pass > 0 && !earlier.back().ok())) continue;
      job.cases.push_back(stamped(planned));
      // Shares that are weighted anew may not suit what was chosen for the old ones.
      if (pass > 0 && planned.partition != "weighted") job.cases.back().chosen = earlier.front().chosen;
    }
    const auto records =
        run_pass(cluster_, job, {group.oversubscribed, config_.timeout_seconds, {}, [&] { progress_.refresh(); }});
    append_records(journal_, records);
    for (const Record& record : records) passes_[record.case_id].push_back(record);
  }

  const Config& config_;
  const Cluster& cluster_;
  Record::Provenance provenance_;
  std::filesystem::path journal_;
  Progress& progress_;
  std::map<std::string, std::vector<Record>> passes_;
};

}  // namespace

std::vector<Record> run_sweep(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster,
                              const std::filesystem::path& folder) {
  int launches = 0;
  double work = 0;
  for (const MatrixPlan& plan : plans) {
    launches += plan.passes * static_cast<int>(plan.groups.size());
    for (const Group& group : plan.groups) work += plan.passes * estimated_seconds(config, plan, group);
  }
  Progress progress(launches, work);
  Runner runner(config, cluster, folder, progress);
  std::vector<Record> all;
  for (const MatrixPlan& plan : plans) {
    const std::vector<Record> records = runner.run(plan);
    append_records(folder / kResultsFile, records);
    runner.forget_passes();
    all.insert(all.end(), records.begin(), records.end());
  }
  return all;
}

}  // namespace spmvlab
