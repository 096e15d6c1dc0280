#include "experiments/cli/arguments.hpp"

#include <fmt/core.h>

#include "kernels/core/error.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/sources/files/file_source.hpp"
#include "runtime/sources/generators.hpp"

namespace spmvlab {
namespace {

int count_argument(const std::string& option, const std::string& text) {
  if (text == "all") return kAll;
  const auto count = to_integer(text);
  if (!count || *count < 1 || *count > kMostRanksOrThreads)
    throw InputError(
        fmt::format("{} must be 'all' or a number from 1 to {}, not '{}'", option, kMostRanksOrThreads, text));
  return static_cast<int>(*count);
}

}  // namespace

std::vector<Option> LayoutArguments::after(std::vector<Option> others) {
  others.push_back({"--ranks", "R", "MPI ranks, or all", &ranks});
  others.push_back({"--threads", "T", "threads of each rank; all shares the cores among the ranks", &threads});
  others.push_back({"--pinning", "P", "compact, scatter, numa, none, or a list such as cpus:0,2,4-7", &pinning});
  others.push_back({"--cores", "KIND", "all, fast, slow, or the number of a kind of core", &cores});
  return others;
}

Layout LayoutArguments::resolve(const Cluster& cluster) const {
  if (const auto kind = to_integer(cores); !kind || *kind < 0 || *kind > 63)
    known_name("kind of core", cores, {"all", "fast", "slow"});
  return cluster.resolve({count_argument("--ranks", ranks)}, count_argument("--threads", threads),
                         Pinning::parse(pinning).str(), cores);
}

std::string describe(const Parameter& parameter) {
  const std::string values =
      parameter.choices.empty() ? fmt::format("{} to {}", parameter.min, parameter.max) : join(parameter.choices, ", ");
  return fmt::format("{}={}: {} ({})", parameter.name, parameter.fallback, parameter.help, values);
}

std::string matrix_help() {
  std::string text =
      "MATRIX is a file, plain or compressed (Matrix Market, Harwell-Boeing, Rutherford-Boeing, PETSc binary,\n"
      "SciPy .npz, or a .tar.gz of the SuiteSparse collection), or a generator (defaults shown):\n";
  for (const Generator& generator : generators()) {
    Spec spec{generator.name, {}};
    for (const Parameter& parameter : generator.parameters)
      spec.set(parameter.name, parameter.fallback.empty() ? "N" : parameter.fallback);
    text += fmt::format("  {}\n      {}\n", spec.str(), generator.summary);
  }
  return text;
}

void note_if_complex(const Source& source, const std::string& consequence) {
  if (is_complex(source)) fmt::print(stderr, "spmvlab: {} is {}; {}\n", source.identity(), kComplexNote, consequence);
}

Option json_option(bool& json) { return {"--json", "", "print JSON", &json}; }

}  // namespace spmvlab
