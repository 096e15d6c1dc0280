#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace spmvlab {

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2 };

/// Commands describe their options as data, so that one file alone compiles the parser.
struct Option {
  std::string names;        ///< "-o,--output", or "MATRIX" for a positional argument
  std::string placeholder;  ///< what the help calls the value
  std::string help;
  std::variant<bool*, std::string*, std::vector<std::string>*> target;
  bool required = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::string notes;  ///< shown below the options, examples included
};

class Command {
 public:
  virtual ~Command() = default;
  virtual Usage usage() = 0;
  /// Runs once the options' targets are filled in. Throws InputError for bad input.
  virtual ExitStatus run() = 0;
};

std::unique_ptr<Command> run_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> multiply_command();
std::unique_ptr<Command> power_command();
std::unique_ptr<Command> shuffle_command();
std::unique_ptr<Command> job_command();
std::unique_ptr<Command> info_command();
std::unique_ptr<Command> convert_command();
std::unique_ptr<Command> kernels_command();
std::unique_ptr<Command> machine_command();
std::unique_ptr<Command> place_command();
std::unique_ptr<Command> predict_command();

}  // namespace spmvlab
