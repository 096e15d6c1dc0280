#include "experiments/cli/arguments.hpp"
#include "experiments/plugins/kernel_set.hpp"
#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/plan/mapping_names.hpp"
#include "runtime/plan/partition.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

class Multiply final : public Command {
  Usage usage() override {
    return {
        "multiply", "Computes Y = A X and writes Y",
        layout_.after({{"MATRIX", "", "A: a file or a generator", &job_.matrix, true},
                       {"--x", "FILE", "X: a Matrix Market array of one or more columns (default: ones)", &job_.x_file},
                       {"-o,--output", "FILE", "Y: a Matrix Market array that reads back exactly", &job_.y_file, true},
                       {"--kernel", "SPEC", "see `spmvlab kernels`", &kernel_},
                       {"--mapping", "NAME", join(mapping_names(), ", "), &mapping_},
                       {"--partition", "NAME", join(partition_names(), ", "), &partition_}}),
        matrix_help() + "\nExample:\n  spmvlab multiply a.mtx --x x.mtx -o y.mtx --ranks 2 --kernel sell"};
  }

  ExitStatus run() override {
    const Topology node = Topology::local();
    job_.task = Job::Task::multiply;
    job_.layout = layout_.resolve(node);
    job_.matrix = open_source(job_.matrix)->identity();
    Record& record = job_.cases.emplace_back();
    record.status = "ok";
    KernelSet kernels;
    record.kernel = kernels.parse(kernel_).spec.str();
    record.mapping = known_name("mapping", mapping_, mapping_names());
    if (kernels.find(kernel_).distributed()) record.mapping = kOwnMapping;
    record.partition = known_name("partition", partition_, partition_names());
    const Placement plan =
        plan_placement(node, job_.layout.ranks, job_.layout.threads, Pinning::parse(layout_.pinning));
    if (const auto failure = run_workers(job_, {plan.oversubscribed})) throw std::runtime_error(*failure);
    return kDone;
  }

  Job job_;
  LayoutArguments layout_;
  std::string kernel_ = "auto";
  std::string mapping_ = "halo";
  std::string partition_ = "nnz";
};

}  // namespace

std::unique_ptr<Command> multiply_command() { return std::make_unique<Multiply>(); }

}  // namespace spmvlab
