// What `multiply` and `power` share.
#pragma once

#include "experiments/cli/arguments.hpp"

namespace spmvlab {

struct ProductArguments {
  Job job;
  LayoutArguments layout;
  std::string kernel = "auto";
  std::string mapping = "halo";
  std::string partition = "nnz";
  std::string loading = "parallel";
  bool complex = false;  ///< whether `run` found the matrix to be

  /// MATRIX, then `own`, and then the options for these.
  std::vector<Option> around(std::vector<Option> own);
  /// Checks the arguments, runs the workers, and returns the record that they sent, if any.
  Record run(Job::Task task);
};

}  // namespace spmvlab
