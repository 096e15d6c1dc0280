// From a config to its cases, grouped as they will run.
#pragma once

#include <memory>
#include <vector>

#include "experiments/sweep/cluster.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// The cases of one matrix and layout, which are timed together. Those known to be skipped have their status.
struct Group {
  Layout layout;
  bool oversubscribed = false;
  std::vector<Record> cases = {};
};

struct MatrixPlan {
  std::shared_ptr<const Source> source;  ///< null for the items of a shuffle
  std::string name;                      ///< unique in the sweep
  Shape shape;
  std::vector<Group> groups = {};
  int passes = 1;
};

/// Every case once, in the config's order. Throws InputError if there are too many, or a pinning is impossible here.
std::vector<MatrixPlan> plan_sweep(const Config& config, const Cluster& cluster);

/// Roughly how long one launch of the group takes.
double estimated_seconds(const Config& config, const MatrixPlan& plan, const Group& group);
/// And the whole sweep.
double estimated_seconds(const Config& config, const std::vector<MatrixPlan>& plans);

/// Roughly the memory of all ranks in one launch of the group, which holds the matrix and every case's copy of it.
double estimated_bytes(const MatrixPlan& plan, const Group& group);

}  // namespace spmvlab
