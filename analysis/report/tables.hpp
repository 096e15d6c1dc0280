// The tables that the terminal and the HTML both show, as plain text cells.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/groups.hpp"
#include "analysis/report/peers.hpp"

namespace spmvlab::report {

struct Cell {
  enum class Kind { kName, kNumber, kProse };  ///< numbers align right, and only prose may wrap

  std::string heading;
  std::string text;
  Kind kind = Kind::kName;

  bool operator==(const Cell&) const = default;
};

/// Every row has the same headings.
using Table = std::vector<std::vector<Cell>>;

/// The first column names the rows, and stays.
Table without_empty_columns(Table table);
/// The cells that tell a case from the others of its group.
std::vector<Cell> naming_cells(const Group& group, const Record& record);

/// A row for each group: its fastest case, by how much, and how near its ceiling.
Table answer_table(const std::vector<Group>& groups);
/// The timed cases, fastest first. `brief` keeps what fits a terminal.
Table case_table(const Group& group, bool brief);

/// Both take races that differ only in k.
Table race_table(std::span<const Race> races);
/// The geometric mean and the minimum, with and, for a sparse product, without the matrices of few values.
Table race_summary_table(std::span<const Race> races);

}  // namespace spmvlab::report
