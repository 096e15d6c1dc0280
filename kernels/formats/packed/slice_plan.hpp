#pragma once

#include "kernels/formats/packed/groups.hpp"

namespace spmvlab::packed {

/// A slice to be written: up to kLanes groups, or a piece of one.
struct PlannedSlice {
  Batch batch;
  Slice header;
  std::span<const Group> groups;
  std::span<const int32_t> piece = {};  ///< if wide: its columns
};

/// Calls `step(column)` with the first column of each vector of x that a run of `columns` loads.
template <class Step>
void for_each_run(std::span<const int32_t> columns, int64_t cols, Step step) {
  int64_t covered = 0;
  for (const int32_t column : columns) {
    if (column < covered) continue;
    covered = std::min<int64_t>(column + int64_t{kLanes}, cols);
    step(static_cast<int32_t>(covered - kLanes));
  }
}

/// Decides which groups of a window share a slice, and which get wide ones.
class SlicePlanner {
 public:
  /// Runs load whole vectors of x, so they need its length; 0 rules them out.
  void plan(const std::vector<Group>& groups, const Costs& costs, int64_t cols_for_runs);

  std::vector<PlannedSlice> slices;  ///< those of a batch are together
  int32_t wide_slots = 0;

 private:
  struct WideChoice {
    Indexing indexing;
    int64_t steps;
    double cost;
  };

  WideChoice choose_wide(std::span<const int32_t> columns, int rows) const;
  void sort_groups(const std::vector<Group>& groups);
  void plan_size(std::span<const Group> groups);
  void add_lanes(std::span<const Group> groups);
  void add_wide(const Group& group);

  Costs costs_{};
  int64_t cols_ = 0;
  std::vector<Group> sorted_;
  std::vector<Group> runny_;
  std::vector<double> least_cost_;
};

}  // namespace spmvlab::packed
