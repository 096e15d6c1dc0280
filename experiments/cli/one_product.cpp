#include "experiments/cli/one_product.hpp"

#include "experiments/plugins/kernel_set.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"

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
  KernelSet kernels;
  kernels.parse(kernel);
  Record record;
  record.status = "ok";
  record.kernel = Spec::parse(kernel).str();
  record.mapping = known_name("mapping", mapping, mapping_names());
  if (kernels.find(kernel).distributed()) record.mapping = kOwnMapping;
  record.partition = known_name("partition", partition, partition_names());
  record.loading = known_name("loading", loading, loading_names());
  if (const auto reason =
          why_meaningless(task == Job::Task::power ? "power" : "spmv", record.mapping, partition, source->shape()))
    throw InputError(source->name() + ": " + *reason);

  const Cluster cluster = Cluster::find({});
  cluster.require_room_for(*source);
  job.task = task;
  job.layout = layout.resolve(cluster);
  job.matrix = source->identity();
  job.cases = {record};
  const auto note = [&](const Event& event) { record = event.record.value_or(record); };
  if (const auto failure = run_workers(cluster, job, {cluster.oversubscribed(job.layout), 0, note}))
    throw std::runtime_error(*failure);
  return record;
}

}  // namespace spmvlab
