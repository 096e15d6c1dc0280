#include <CLI/CLI.hpp>
#include <iostream>

#include "experiments/build_info.hpp"
#include "experiments/cli/command.hpp"
#include "kernels/core/error.hpp"
#include "runtime/machine/binding.hpp"

namespace spmvlab {
namespace {

void declare(CLI::App& app, const Option& option) {
  CLI::Option* added = nullptr;
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    added = app.add_flag(option.names, **flag, option.help);
  } else if (auto* const* text = std::get_if<std::string*>(&option.target)) {
    added = app.add_option(option.names, **text, option.help)->capture_default_str();
  } else {
    added = app.add_option(option.names, *std::get<std::vector<std::string>*>(option.target), option.help);
    if (added->nonpositional()) added->allow_extra_args(false);
  }
  added->type_name(option.placeholder)->required(option.required);
}

int dispatch(int argc, char** argv) {
  CLI::App app("A testbed for sparse matrix-vector products on MPI x OpenMP x SIMD.", "spmvlab");
  app.set_version_flag("--version", std::string("spmvlab ") + kVersion);
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 done, 1 a case failed, 2 bad usage or input.\n"
      "SPMVLAB_ISA=avx512|avx2|portable caps the instruction set.");
  std::map<std::string, std::unique_ptr<Command>> commands;
  std::vector<std::string> names;
  for (const auto make :
       {run_command, bench_command, report_command, compare_command, predict_command, multiply_command, power_command,
        shuffle_command, job_command, info_command, convert_command, kernels_command, machine_command, place_command}) {
    auto command = make();
    const Usage usage = command->usage();
    CLI::App* parser = app.add_subcommand(usage.name, usage.summary)->footer(usage.notes);
    for (const Option& option : usage.options) declare(*parser, option);
    commands[usage.name] = std::move(command);
    names.push_back(usage.name);
  }
  if (argc == 1) {
    std::cerr << app.help();
    return kBadInput;
  }
  if (argv[1][0] != '-' && !commands.contains(argv[1])) throw InputError(unknown_name("command", argv[1], names));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
  const ExitStatus status = commands[app.get_subcommands().front()->get_name()]->run();
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
}

int complain(const char* message, ExitStatus status) {
  std::cerr << "spmvlab: " << message << '\n';
  return status;
}

}  // namespace
}  // namespace spmvlab

int main(int argc, char** argv) {
  using namespace spmvlab;
  try {
    undo_openmp_binding();
    return dispatch(argc, argv);
  } catch (const InputError& error) {
    return complain(error.what(), kBadInput);
  } catch (const Unsuitable& error) {
    return complain(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", kFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), kFailed);
  }
}
