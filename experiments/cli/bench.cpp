#include "experiments/cli/arguments.hpp"
#include "experiments/cli/experiment.hpp"

namespace spmvlab {
namespace {

class Bench final : public Command {
  Usage usage() override {
    return {"bench", "Finds the kernel and layout that suit a matrix on this machine",
            experiment_.after({"MATRIX", "", "files or generators", &matrices_, true}),
            "Runs every kernel on one core, on one rank with all cores, and on one rank for each core.\n\n" +
                matrix_help() + "\nExample:\n  spmvlab bench my.mtx.gz stencil27:n=60"};
  }

  ExitStatus run() override { return experiment_.run(bench_config(matrices_, experiment_.settings)); }

  std::vector<std::string> matrices_;
  ExperimentArguments experiment_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace spmvlab
