// spmvlab-worker JOB EVENTS: one rank of a layout. spmvlab starts it; users do not.
#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "experiments/worker/ceilings.hpp"
#include "experiments/worker/crew_counters.hpp"
#include "experiments/worker/tasks.hpp"
#include "kernels/core/error.hpp"
#include "runtime/counters/wrapper.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/process/lifeline.hpp"

namespace spmvlab {
namespace {

void survey(const Crew& crew, const std::optional<CounterSupport>& support, Reporter& reporter) {
  Probes probes = make_probes(crew);
  Record record;
  record.status = "ok";
  record.roofline = measure_ceilings(crew, probes);
  record.counters = CrewCounters(crew, support, {}).state();
  record.placement = crew.observe();
  reporter.send({Event::Kind::result, 0, {}, record});
  if (support && !support->available) reporter.send({Event::Kind::advice, 0, support->advice});
}

/// likwid-mpirun binds each rank to CPUs of its own, and counts on those. They become the layout's pinning.
Layout within_wrapper(const Communicator& world, const LikwidWrapper& wrapper, Layout layout) {
  if (world.any(std::ssize(wrapper.pinned_cpus) != layout.threads)) return layout;
  std::vector<std::string> cpus;
  for (const std::vector<int>& of_rank : world.node().gather_all(wrapper.pinned_cpus))
    for (const int cpu : of_rank) cpus.push_back(std::to_string(cpu));
  undo_wrapper_binding();  // a rank must see its neighbours' CPUs to tell that none is shared
  layout.pinning = "cpus:" + join(cpus, ",");
  layout.cores = "all";
  return layout;
}

int work(const std::string& job_file, const std::string& events_file) {
  const Job job = decode_job(read_text(job_file));
  std::optional<CounterSupport> support;
  const LikwidWrapper wrapper = LikwidWrapper::find();
  // The probe forks, so it comes before MPI and any thread. It would also reset counters that are in use.
  if (job.counters != "off")
    support = wrapper.counts ? CounterSupport{false, "likwid-perfctr holds the counters", "Start spmvlab without it."}
                             : probe_counters();
  end_with_lifeline(job_file);

  const MpiSession session;
  const Communicator world;
  Reporter reporter(world, events_file);
  try {
    const Crew crew(world, within_wrapper(world, wrapper, job.layout));
    if (job.task == Job::Task::measure) measure_cases(job, crew, support, reporter);
    if (job.task == Job::Task::multiply)
      (job.cases.at(0).workload == "gemm" ? multiply_dense : multiply_vectors)(job, crew);
    if (job.task == Job::Task::shuffle) write_permutations(job, crew);
    if (job.task == Job::Task::power) find_eigenpair(job, crew, reporter);
    if (job.task == Job::Task::describe)
      for (int rank = 0; const std::string& node : world.gather_all(encode(crew.topology)))
        reporter.send({Event::Kind::topology, rank++, node});
    if (job.task == Job::Task::survey) survey(crew, support, reporter);
  } catch (const AgreedFailure& failure) {
    const std::exception& error = failure.error();
    const bool input = dynamic_cast<const InputError*>(&error) || dynamic_cast<const Unsuitable*>(&error);
    reporter.send({input ? Event::Kind::bad_input : Event::Kind::failure, -1, error.what()});
  }
  return 0;
}

}  // namespace
}  // namespace spmvlab

int main(int argc, char** argv) {
  try {
    spmvlab::undo_openmp_binding();
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // a launcher that is killed must leave no rank behind
    if (argc != 3) throw std::runtime_error("this program is started by spmvlab");
    return spmvlab::work(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::cerr << "spmvlab-worker: " << error.what() << '\n';
    return 1;
  }
}
