#include "experiments/cli/experiment.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

class Run final : public Command {
  Usage usage() override {
    return {"run", "Runs the sweep that a config describes, and writes its records and report",
            experiment_.after({"CONFIG", "", "a JSON file", &config_, true}),
            "Keys: " + join(config_keys(), ", ") +
                "\n\nExamples:\n"
                "  spmvlab run configs/quickstart.json\n"
                "  spmvlab run my.json --set 'threads=[1,2,4]' --set stop.max_seconds=5 -o out"};
  }

  ExitStatus run() override { return experiment_.run(load_config(config_, experiment_.settings)); }

  std::string config_;
  ExperimentArguments experiment_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace spmvlab
