#pragma once

#include "kernels/formats/packed/rows.hpp"

namespace spmvlab::packed {

/// Consecutive rows that will share one list of columns, each padded where it lacks one.
struct Group {
  int32_t first_row;  ///< in the window
  int32_t rows;
  std::span<const int32_t> columns;
  int32_t run = 1;    ///< how many consecutive columns it will read at a time,
  int32_t steps = 0;  ///< and how often
  int32_t depth = 1;  ///< the steps for each index

  int64_t length() const { return std::ssize(columns); }
};

class Grouper {
 public:
  /// Joins neighbours where sharing x saves more than the padding costs. Empty rows are left out.
  /// The result lasts until the next call.
  std::vector<Group>& group(std::span<const Row> rows, int most_rows, const Costs& costs);

 private:
  void join_neighbours(int most_rows, const Costs& costs);

  std::vector<Group> groups_;
  std::vector<std::vector<int32_t>> unions_;
};

}  // namespace spmvlab::packed
