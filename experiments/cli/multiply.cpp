#include <cstdlib>
#include <utility>

#include "analysis/report/text.hpp"
#include "experiments/cli/one_product.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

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
    const std::string& x = product_.job.x_file;
    if (std::error_code absent; is_stream(x) && (fs::is_fifo(x, absent) || fs::is_regular_file(x, absent))) {
      multiply_by_copy();
    } else {
      product_.run(Job::Task::multiply);
    }
    return kDone;
  }

  /// Every rank reads X, and none inherits our streams. Other nodes have temporary folders of their own.
  void multiply_by_copy() {
    const TemporaryDir folder(std::getenv("SLURM_JOB_NODELIST") != nullptr ? fs::current_path()
                                                                           : fs::temp_directory_path());
    const std::string copy = folder.path() / "x";
    const std::string given = std::exchange(product_.job.x_file, copy);
    append_file(copy, read_text(given));
    try {
      product_.run(Job::Task::multiply);
    } catch (const InputError& error) {
      throw InputError(report::replace_all(error.what(), copy, given));
    }
  }

  ProductArguments product_;
};

}  // namespace

std::unique_ptr<Command> multiply_command() { return std::make_unique<MultiplyCommand>(); }

}  // namespace spmvlab
