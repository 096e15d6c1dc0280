// What `spmvlab machine --json` wrote, as far as a prediction needs it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/machine/topology.hpp"

namespace spmvlab::prediction {

struct Ceilings {
  double flops_per_second = 0;
  std::map<std::string, double> bytes_per_second;  ///< by level; "memory" is always there
};

struct MachineFile {
  /// Throws InputError, naming the file and the cause, for a bad file or a newer schema.
  static MachineFile read(const std::string& path);

  Topology node;                   ///< its names, its caches, and its cores with the fastest kind first
  int lanes = 1;                   ///< doubles in the vectors with which the flops were measured
  std::vector<Ceilings> one_core;  ///< of each kind
  Ceilings all_cores;
};

}  // namespace spmvlab::prediction
