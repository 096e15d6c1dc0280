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

/// `columns` and `codes` come with one for each column of each group, or with no codes, and are left as the runs store
/// them.
std::vector<Run> fold_into_runs(std::span<const Group> groups, std::vector<int32_t>& columns,
                                std::vector<uint8_t>& codes);

bool mostly_consecutive(std::span<const Group> groups);

}  // namespace spmvlab::panels
