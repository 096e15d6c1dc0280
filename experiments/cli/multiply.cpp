#include "experiments/cli/one_product.hpp"

namespace spmvlab {
namespace {

class MultiplyCommand final : public Command {
  Usage usage() override {
    return {
        "multiply", "Computes Y = A X and writes Y",
        product_.around(
            {{"--x", "FILE", "X: a Matrix Market array of one or more columns (default: ones)", &product_.job.x_file},
             {"-o,--output", "FILE", "Y: a Matrix Market array that reads back exactly", &product_.job.y_file, true}}),
        matrix_help() +
            "\nThe mappings cannon and fox take A as dense and use BLAS, on a square number of ranks.\n"
            "\nExample:\n  spmvlab multiply a.mtx --x x.mtx -o y.mtx --ranks 2 --kernel sell"};
  }

  ExitStatus run() override {
    product_.run(Job::Task::multiply);
    return kDone;
  }

  ProductArguments product_;
};

}  // namespace

std::unique_ptr<Command> multiply_command() { return std::make_unique<MultiplyCommand>(); }

}  // namespace spmvlab
