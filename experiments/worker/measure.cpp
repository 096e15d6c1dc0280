#include <fstream>
#include <map>

#include "analysis/models/traffic.hpp"
#include "experiments/worker/ceilings.hpp"
#include "experiments/worker/crew_counters.hpp"
#include "experiments/worker/gemm_workload.hpp"
#include "experiments/worker/shuffle_workload.hpp"
#include "experiments/worker/sparse_workload.hpp"
#include "experiments/worker/tasks.hpp"
#include "experiments/worker/traffic_notes.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/machine/cpu_times.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {
namespace {

/// The workloads of a family share what they load.
enum class Family { sparse, gemm, shuffle };

Family family_of(const Record& record) {
  if (record.workload == "gemm") return Family::gemm;
  return record.workload == "shuffle" ? Family::shuffle : Family::sparse;
}

std::unique_ptr<Workload> make_workload(Family family, const Crew& crew, const Job& job, const Reporter& reporter) {
  if (family == Family::gemm) return make_gemm_workload(crew, job);
  if (family == Family::shuffle) return make_shuffle_workload(crew, job);
  return make_sparse_workload(crew, job, reporter.scratch_file);
}

class Pass {
 public:
  Pass(const Job& job, const Crew& crew, const std::optional<CounterSupport>& support, Reporter& reporter)
      : job_(job),
        crew_(crew),
        reporter_(reporter),
        probes_(make_probes(crew)),
        counters_(crew, support, job.counter_groups) {
    for (const Record& record : job.cases)
      if (auto& workload = workloads_[family_of(record)]; !workload)
        workload = make_workload(family_of(record), crew, job, reporter);
    // Threads that take turns on a CPU have no ceiling to speak of.
    if (!crew.oversubscribed) ceilings_ = measure_ceilings(crew, probes_);
  }

  void run() {
    for (int index = 0; index < std::ssize(job_.cases); ++index) {
      if (!ready_.empty() && memory_is_short(job_.cases[index])) time_ready_cases();
      admit(index);
    }
    time_ready_cases();
  }

 private:
  struct Ready {
    int index;
    Record record;
    std::unique_ptr<Trial> trial;
    Traffic traffic = {};
    std::vector<int> cpus = {};  ///< of its threads after the last round
    int64_t migrations = 0;

    void watch_threads() {
      const std::vector<int> before = std::exchange(cpus, observe_team());
      for (size_t thread = 0; thread < before.size(); ++thread) migrations += before[thread] != cpus[thread];
    }
  };

  Workload& workload_of(const Record& record) const { return *workloads_.at(family_of(record)); }

  bool memory_is_short(const Record& next) const {
    return crew_.world.any(crew_.node.sum(workload_of(next).bytes_to_prepare()) > free_memory_bytes());
  }

  void finish(Ready& ready, const std::string& status, const Text& reason) {
    ready.record.status = status;
    ready.record.reason = reason;
    ready.record.provenance.mpi = MpiSession::library_version();
    reporter_.send({Event::Kind::result, ready.index, {}, ready.record});
  }

  /// Prepares and verifies a case. Unless that goes well, the case ends here.
  void admit(int index) {
    reporter_.enter(index);
    Ready ready{index, job_.cases[index], nullptr};
    try {
      ready.trial = workload_of(ready.record).prepare(ready.record);
    } catch (const AgreedFailure& failure) {
      const bool declined = dynamic_cast<const Unsuitable*>(&failure.error()) != nullptr;
      finish(ready, declined ? "skipped" : "failed", failure.error().what());
      return;
    }
    if (const auto mismatch = ready.trial->verify()) {
      finish(ready, "failed", "wrong result: " + *mismatch);
      return;
    }
    ready.traffic = ready.trial->traffic();
    counters_.measure([&] { ready.trial->step(); }, ready.traffic.resident_bytes, ready.record);
    if (job_.counters == "required" && !ready.record.traffic.measured_bytes) {
      finish(ready, "failed", "counters are required: " + ready.record.counters.reason.value_or(""));
      return;
    }
    ready_.push_back(std::move(ready));
  }

  Measured share_stolen(CpuTicks before, CpuTicks after) const {
    constexpr int64_t kLeastTicks = 50;  // or one tick would be a large share
    const int64_t all = crew_.world.sum(crew_.node.rank() == 0 ? after.all - before.all : 0);
    const int64_t stolen = crew_.world.sum(crew_.node.rank() == 0 ? after.stolen - before.stolen : 0);
    return all >= kLeastTicks ? Measured(static_cast<double>(stolen) / static_cast<double>(all)) : std::nullopt;
  }

  void time_ready_cases() {
    if (ready_.empty()) return;
    reporter_.enter(-1);
    std::vector<Contender> contenders;
    std::vector<size_t> contender_of_case;
    std::map<SweepShape, Probe> sweeps;
    std::optional<Probe> flops;
    for (Ready& ready : ready_) {
      contender_of_case.push_back(contenders.size());
      contenders.push_back(
          {[&] { ready.trial->step(); }, true, [&] { reporter_.enter(ready.index); }, [&] { ready.watch_threads(); }});
      if (bound_by_peak(ready.record)) {
        if (!crew_.oversubscribed && !flops) contenders.push_back(flops.emplace(Probes::flops()).contender(false));
        continue;
      }
      const SweepShape shape = probes_.shape_for(ready.traffic);
      if (crew_.oversubscribed || !ready.traffic.known || sweeps.contains(shape)) continue;
      crew_.world.agree([&] { sweeps.emplace(shape, probes_.bandwidth(shape)); });
      contenders.push_back(sweeps.at(shape).contender(false));
    }
    Probe loads = Probes::loads();
    contenders.push_back(loads.contender(false));
    contenders.push_back({[&] { crew_.meet(); }, false});
    const auto ticks = [&] { return read_cpu_ticks(std::ifstream("/proc/stat"), crew_.node_cpus); };
    const CpuTicks before = ticks();
    const auto samples = time_in_rounds(contenders, job_.stop, crew_.stopwatch());
    const Measured steal_share = share_stolen(before, ticks());
    if (flops) ceilings_.peak_gflops = std::max(*ceilings_.peak_gflops, std::ranges::max(total_rates(crew_, *flops)));
    const std::vector<double> core_samples = slowest_rates(crew_, loads);
    const auto placement = crew_.observe();

    for (size_t i = 0; i < ready_.size(); ++i) {
      auto& [index, record, trial, traffic, cpus, migrations] = ready_[i];
      reporter_.enter(index);
      record.seconds.samples = samples[contender_of_case[i]];
      record.placement = placement;
      record.roofline = ceilings_;
      record.roofline.core_samples = core_samples;
      record.roofline.team_samples = samples.back();
      record.disturbance = {steal_share, crew_.world.sum(migrations), {}};
      share_among_kinds(crew_, trial->work_of_threads(), record);
      if (traffic.known) {
        const SweepShape shape = probes_.shape_for(traffic);
        note_format_traffic(traffic, record);
        record.traffic.level = probes_.levels()[shape.level].name;
        if (job_.simulation != "off")
          note_simulated_traffic(crew_, *trial, traffic, probes_.levels(), job_.simulation == "full", record);
        if (sweeps.contains(shape)) record.roofline.probe_samples = total_rates(crew_, sweeps.at(shape));
      }
      trial->examine(record, job_.first_pass);
      finish(ready_[i], "ok", std::nullopt);
    }
    ready_.clear();
    for (const auto& [family, workload] : workloads_) workload->release();
  }

  const Job& job_;
  const Crew& crew_;
  Reporter& reporter_;
  Probes probes_;
  CrewCounters counters_;
  std::map<Family, std::unique_ptr<Workload>> workloads_;
  Record::Roofline ceilings_;
  std::vector<Ready> ready_;
};

}  // namespace

void measure_cases(const Job& job, const Crew& crew, const std::optional<CounterSupport>& support, Reporter& reporter) {
  Pass(job, crew, support, reporter).run();
}

}  // namespace spmvlab
