#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <iostream>

#include "experiments/cli/one_product.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

class PowerCommand final : public Command {
  Usage usage() override {
    return {"power", "Finds the eigenvalue of largest size, with its sign, by the power method",
            product_.around({{"--tolerance", "T", "stop when |A x - lambda x| <= T |lambda|", &tolerance_},
                             {"--max-iterations", "N", "or give up, with exit status 1", &max_iterations_},
                             {"-o,--output", "FILE", "writes the eigenvector, of length 1", &product_.job.y_file},
                             json_option(json_)}),
            matrix_help() + "\nExample:\n  spmvlab power a.mtx --ranks 4 --mapping checkerboard --json"};
  }

  ExitStatus run() override {
    PowerRule& rule = product_.job.power;
    const char* end = tolerance_.data() + tolerance_.size();
    if (const auto [stop, error] = std::from_chars(tolerance_.data(), end, rule.tolerance);
        error != std::errc() || stop != end || std::isnan(rule.tolerance) || rule.tolerance < 0 || rule.tolerance > 1)
      throw InputError("--tolerance must be a number from 0 to 1, not '" + tolerance_ + "'");
    rule.max_iterations = to_integer(max_iterations_).value_or(0);
    if (rule.max_iterations < 1)
      throw InputError("--max-iterations must be a positive whole number, not '" + max_iterations_ + "'");

    const Record::Power found = product_.run(Job::Task::power).power;
    const auto text = [&](Measured value) -> std::string {
      if (value) return fmt::to_string(*value);
      return json_ ? "null" : "not finite";
    };
    const char* form =
        json_ ? "{{\"eigenvalue\": {}, \"residual\": {}, \"iterations\": {}, \"converged\": {}, \"complex\": {}}}\n"
              : "eigenvalue  {}\nresidual    {}\niterations  {}\nconverged   {}\n";
    std::cout << fmt::format(fmt::runtime(form), text(found.eigenvalue), text(found.residual), *found.iterations,
                             *found.converged, product_.complex);
    if (product_.complex && !json_) std::cout << "complex     true\n";
    return *found.converged ? kDone : kFailed;
  }

  ProductArguments product_;
  std::string tolerance_ = fmt::to_string(PowerRule().tolerance);
  std::string max_iterations_ = fmt::to_string(PowerRule().max_iterations);
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> power_command() { return std::make_unique<PowerCommand>(); }

}  // namespace spmvlab
