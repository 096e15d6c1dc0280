// Sorts records into groups that may be compared: one workload on one matrix and one machine.
// Groups point into the records, which must outlive them.
#pragma once

#include <string>
#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab::report {

using Cases = std::vector<const Record*>;

struct Layout {
  int ranks = 1;
  int threads = 1;

  static Layout of(const Record& record) { return {record.ranks, record.threads}; }
  int cores() const { return ranks * threads; }
  std::string str() const;
  bool operator==(const Layout&) const = default;
};

/// Something other than the kernel and the layout in which cases can differ.
struct Axis {
  std::string name;
  std::string (*value)(const Record&);
};

struct Group {
  std::string scope;       ///< the workload and the machine, each only if the records have several
  std::string machine;     ///< the machine's part of the scope
  Record::Matrix matrix;   ///< from the case that knew most about it
  Cases timed;             ///< fastest first
  Cases untimed;           ///< skipped and failed
  std::vector<Axis> axes;  ///< those that vary here

  std::string title() const;
  /// The size of the matrix, or nothing if it was never read.
  std::string shape() const;
  /// The case's value on each axis that varies.
  std::vector<std::string> setting(const Record& record) const;
  /// "2×1, halo": what tells the case from the same kernel's others.
  std::string where(const Record& record) const;
  /// "auto on 2×1, halo"
  std::string name(const Record& record) const { return record.kernel + " on " + where(record); }
  /// Those of the timed cases, by cores and then by ranks.
  std::vector<Layout> layouts() const;
  /// Those of the timed cases, fastest first.
  std::vector<std::string> kernels() const;
};

/// In order of first appearance.
std::vector<Group> group_records(const std::vector<Record>& records);

/// "3×2", with a star if it had more threads than cores.
std::string marked_layout(const Record& record);
constexpr const char* kOversubscribedNote = "* Oversubscribed: more threads than cores.";
bool any_oversubscribed(const Cases& cases);

/// A spec without its parameters.
std::string kernel_name(const Record& record);

}  // namespace spmvlab::report
