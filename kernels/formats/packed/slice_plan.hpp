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

/// Calls `step(column)` with the first column of each run of x that covers `columns`, none reaching past `end`.
template <class Step>
void for_each_run(std::span<const int32_t> columns, int run, int64_t end, Step step) {
  int64_t covered = 0;
  for (const int32_t column : columns) {
    if (column < covered) continue;
    covered = std::min(column + int64_t{run}, end);
    step(static_cast<int32_t>(covered - run));
  }
}

/// Decides which groups of a window share a slice, and which get wide ones.
class SlicePlanner {
 public:
  /// Runs touch columns that a group does not have, but only within `allowed`.
  void plan(std::vector<Group>& groups, Coding coding, const Costs& costs, Range allowed);

  std::vector<PlannedSlice> slices;  ///< those of a batch are together
  int32_t wide_slots = 0;

 private:
  double cost_of(const Group& group) const;
  void choose_run(Group& group, int least_run) const;
  void sort_groups(const std::vector<Group>& groups);
  void plan_kind(std::span<const Group> groups);
  void add_lanes(std::span<const Group> groups);
  void add_wide(const Group& group);

  Coding coding_ = Coding::full;
  Costs costs_{};
  Range allowed_;
  std::vector<Group> sorted_;
  std::vector<double> least_cost_;
};

}  // namespace spmvlab::packed
