// The order in which panels take the rows, and which of them go together.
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

/// About `width` rows of every plane, and then the next of every plane; or the natural order, for a width of 0.
Buffer<int32_t> pencil_order(const CsrView& a, int64_t width);

/// The groups of a window that starts at `rows[next]`. Moves `next` past it. Only with `shifts` are any shifted.
std::vector<Group> take_window(const CsrView& a, std::span<const int32_t> rows, size_t& next, bool shifts);

/// Brings groups of one kind together, and may sort them by length if that varies.
std::vector<std::span<const Group>> sort_into_sections(std::vector<Group>& groups, bool by_length);

bool mostly_consecutive(std::span<const Group> groups);

}  // namespace spmvlab::panels
