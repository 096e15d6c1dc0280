#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/core/operator.hpp"
#include "kernels/formats/packed/slice_plan.hpp"

namespace spmvlab::packed {

struct SliceOptions {
  int most_group_rows;
  bool short_values;
  bool from_memory;  ///< whether bytes count for more than instructions
  bool planes;
};

/// Writes the slices of one window after another.
class SliceWriter {
 public:
  SliceWriter(const SliceOptions& options, int64_t cols, Range part, Arena& control, Arena& values);

  /// Stores all of `rows`, and points `window` at them.
  void write(std::span<const Row> rows, Window& window);

  ValueArrays value_arrays{std::in_place};  ///< of all windows so far
  int64_t padding_bytes = 0;

 private:
  void write_slice(const PlannedSlice& slice, std::span<const Row> rows, bool mirrored);
  template <class Index>
  void place_columns(std::span<const int32_t> columns, Indexing indexing, int32_t base, int32_t lane, int32_t stride,
                     Index* indices);
  void write_slots(Window& window);

  template <class T>
  T* append(int64_t bytes = sizeof(T)) {
    return reinterpret_cast<T*>(std::exchange(next_control_, next_control_ + bytes));
  }

  SliceOptions options_;
  int64_t cols_;
  Range part_;
  Range allowed_;  ///< the columns that the current window may touch
  Arena& control_;
  Arena& values_;
  Grouper grouper_;
  SlicePlanner planner_;
  std::byte* next_control_ = nullptr;
  std::vector<uint16_t> slots_;
  std::vector<int32_t> place_;  ///< of each column of a group: its step times kLanes, plus its lane
  std::vector<double> spread_;  ///< a slice's values, before they are coded
};

}  // namespace spmvlab::packed
