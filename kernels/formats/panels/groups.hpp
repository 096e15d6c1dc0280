// Which rows of a panel go together.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/csr.hpp"
#include "kernels/formats/panels/layout.hpp"

namespace spmvlab::panels {

/// Consecutive rows with the same columns, or on the same diagonals if `shifted`.
struct Group {
  int32_t row;
  int32_t rows;
  int32_t length;
  bool shifted;
};

/// The groups of a window that starts at `rows[next]`, and ends with the group that reaches `most` rows. Moves `next`
/// past it. Only with `shifts` are any shifted.
std::vector<Group> take_window(const CsrView& a, std::span<const int32_t> rows, size_t& next, size_t most, bool shifts);

enum class Sorting {
  window,
  near,  ///< single rows, among a few neighbours
  none
};

/// Brings groups of one kind together, and may sort them by length if that varies.
std::vector<std::span<const Group>> sort_into_sections(std::vector<Group>& groups, Sorting sorting);

/// Where a run stores column `k` of its group `g`.
inline int64_t place_in_run(Run run, int group_rows, int64_t g, int64_t k) {
  const int64_t batch = g / kBatchRows * kBatchRows;
  if (group_rows > 1 || batch + kBatchRows > run.groups) return g * run.length + k;
  return batch * run.length + k * kBatchRows + g % kBatchRows;
}

/// Moves the entries of single rows to those places.
void interleave(std::span<const Group> rows, std::vector<int32_t>& columns, std::vector<double>& values);

/// `columns` and `codes` come with one for each column of each group, or with no codes, and are left as the runs store
/// them.
std::vector<Run> fold_into_runs(std::span<const Group> groups, std::vector<int32_t>& columns,
                                std::vector<uint8_t>& codes);

/// If all of the groups are made of square blocks, leaves only the first column of each, and returns true.
bool fold_into_blocks(std::span<const Group> groups, std::vector<int32_t>& columns);

/// Whether a window's sections, one after another, write Y in long stretches.
bool mostly_consecutive(std::span<const std::span<const Group>> sections);

}  // namespace spmvlab::panels
