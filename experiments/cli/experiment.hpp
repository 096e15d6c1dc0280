// What `run` and `bench` share.
#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/config/config.hpp"

namespace spmvlab {

/// `text` as one word for a shell, whatever it holds.
std::string shell_word(const std::string& text);

struct ExperimentArguments {
  std::string folder;
  std::vector<std::string> settings;
  bool dry_run = false;
  bool resume = false;

  /// `first`, followed by the options for these.
  std::vector<Option> after(const Option& first);
  /// Checks the matrices, runs the sweep, writes its files and prints its table.
  ExitStatus run(const Config& config) const;
};

}  // namespace spmvlab
