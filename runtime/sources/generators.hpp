// The catalog of matrix generators. `open_source` opens them.
#pragma once

#include <string>
#include <vector>

#include "kernels/core/spec.hpp"

namespace spmvlab {

struct Graph;

struct Generator {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  Graph (*graph)(const Spec& full);  ///< `full` has all the parameters
};

const std::vector<Generator>& generators();
std::vector<std::string> generator_names();

}  // namespace spmvlab
