#include "experiments/cli/one_product.hpp"

#include "experiments/config/workloads.hpp"
#include "experiments/plugins/kernel_set.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/sources/files/file_source.hpp"

namespace spmvlab {

std::vector<Option> ProductArguments::around(std::vector<Option> own) {
  own.insert(own.begin(), {"MATRIX", "", "A: a file or a generator", &job.matrix, true});
  own.insert(own.end(), {{"--kernel", "SPEC", "see `spmvlab kernels`", &kernel},
                         {"--mapping", "NAME", join(mapping_names(), ", "), &mapping},
                         {"--partition", "NAME", join(partition_names(), ", "), &partition},
                         {"--loading", "NAME", join(loading_names(), ", "), &loading}});
  return layout.after(std::move(own));
}

Record ProductArguments::run(Job::Task task) {
  const auto source = open_source(job.matrix);
  Record record;
  record.status = "ok";
  record.kernel = Spec::parse(kernel).str();
  record.mapping = known_name("mapping", mapping, all_mapping_names());
  record.partition = known_name("partition", partition, partition_names());
  record.loading = known_name("loading", loading, loading_names());
  KernelSet kernels;
  if (!is_gemm_kernel(kernel)) kernels.parse(kernel);
  record.workload = task == Job::Task::power ? "power" : "spmv";
  if (task == Job::Task::multiply && (is_gemm_mapping(mapping) || is_gemm_kernel(kernel))) {
    record.workload = "gemm";
    record.partition = "rows";
    if (kernel == kScalapackKernel) record.mapping = kOwnMapping;
  } else if (!is_gemm_kernel(kernel) && kernels.find(kernel).distributed()) {
    record.mapping = kOwnMapping;
  }

  const Cluster cluster = Cluster::find({});
  job.layout = layout.resolve(cluster);
  record.ranks = job.layout.ranks;
  if (const auto reason = why_meaningless(record, source->shape())) throw InputError(source->name() + ": " + *reason);
  complex = is_complex(*source);
  cluster.require_room_for(*source);
  note_if_complex(*source, task == Job::Task::power
                               ? "that has the complex matrix's eigenvalues and their conjugates, so the method "
                                 "converges only if the largest is real, as for a Hermitian matrix"
                               : "X may be real or complex, and Y is complex");
  job.task = task;
  job.matrix = source->identity();
  job.cases = {record};
  const auto note = [&](const Event& event) { record = event.record.value_or(record); };
  if (const auto failure = run_workers(cluster, job, {cluster.oversubscribed(job.layout), 0, note}))
    throw std::runtime_error(*failure);
  return record;
}

}  // namespace spmvlab
