// spmvlab-worker JOB EVENTS: one rank of a layout. spmvlab starts it; users do not.
#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "experiments/worker/ceilings.hpp"
#include "experiments/worker/crew_counters.hpp"
#include "experiments/worker/tasks.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

void survey(const Crew& crew, const std::optional<CounterSupport>& support, Reporter& reporter) {
  Probes probes = make_probes(crew);
  Record record;
  record.status = "ok";
  record.roofline = measure_ceilings(crew, probes);
  record.counters = CrewCounters(crew, support).state();
  record.placement = crew.observe();
  reporter.send({Event::Kind::result, 0, {}, record});
  if (support && !support->available) reporter.send({Event::Kind::advice, 0, support->advice});
}

int work(const Job& job, const std::string& events_file) {
  std::optional<CounterSupport> support;
  if (job.counters != "off") support = probe_counters();  // it forks, so it comes before MPI and any thread

  const MpiSession session;
  const Communicator world;
  Reporter reporter(world, events_file);
  try {
    const Crew crew(world, job.layout);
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
    return spmvlab::work(spmvlab::decode_job(spmvlab::read_text(argv[1])), argv[2]);
  } catch (const std::exception& error) {
    std::cerr << "spmvlab-worker: " << error.what() << '\n';
    return 1;
  }
}
