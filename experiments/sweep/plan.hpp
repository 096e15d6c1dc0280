// From a config to its cases, grouped as they will run.
#pragma once

#include <memory>
#include <vector>

#include "experiments/config/config.hpp"
#include "experiments/protocol.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// The cases of one matrix and layout, which are timed together. Those known to be skipped have their status.
struct Group {
  Layout layout;
  bool oversubscribed = false;
  std::vector<Record> cases = {};
};

struct MatrixPlan {
  std::shared_ptr<const Source> source;
  std::string name;  ///< unique in the sweep
  std::vector<Group> groups = {};
  int passes = 1;
};

/// Settles "all" for this node: as many as its cores allow beside the other count.
Layout resolve_layout(const Topology& node, int ranks, int threads, const std::string& pinning);

/// Every case once, in the config's order. Throws InputError if there are too many, or a pinning is impossible here.
std::vector<MatrixPlan> plan_sweep(const Config& config, const Topology& node);

}  // namespace spmvlab
