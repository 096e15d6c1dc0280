#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/core/operator.hpp"
#include "kernels/formats/packed/slice_plan.hpp"

namespace spmvlab::packed {

struct SliceOptions {
  int most_group_rows;
  bool short_values;
  bool from_memory;  ///< whether bytes count for more than instructions
};

/// Writes the slices of one window after another.
class SliceWriter {
 public:
  SliceWriter(const SliceOptions& options, int64_t cols, Arena& control, Arena& values);

  /// Stores all of `rows`, and points `window` at them.
  void write(std::span<const Row> rows, Window& window);

  ValueArrays value_arrays{std::in_place};  ///< of all windows so far

 private:
  void write_indices(const PlannedSlice& slice, bool mirrored);
  void write_slots(Window& window);
  void spread_values(const PlannedSlice& slice, std::span<const Row> rows);

  template <class T>
  T* append(int64_t bytes = sizeof(T)) {
    return reinterpret_cast<T*>(std::exchange(next_control_, next_control_ + bytes));
  }

  SliceOptions options_;
  int64_t cols_;
  Arena& control_;
  Arena& values_;
  Grouper grouper_;
  SlicePlanner planner_;
  std::byte* next_control_ = nullptr;
  std::vector<uint16_t> slots_;
  std::vector<int32_t> place_;  ///< of each column of a run: its step times kLanes, plus its lane
  std::vector<double> spread_;  ///< a slice's values, before they are coded
};

}  // namespace spmvlab::packed
