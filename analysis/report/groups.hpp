// Sorts records into groups that may be compared: one workload on one matrix, number of vectors and machine.
// Groups point into the records, which must outlive them.
#pragma once

#include <span>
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
  bool in_series = false;  ///< figures tell its values apart as they do kernels
};

struct Group {
  std::string workload;
  bool names_workload = false;  ///< the records have several
  int k = 0;                    ///< the number of vectors, or 0 where it goes without saying
  std::string machine;          ///< empty unless the records have several
  Record::Matrix matrix;        ///< from the case that knew most about it
  Cases timed;                  ///< fastest first
  Cases untimed;                ///< skipped and failed
  std::vector<Axis> axes;       ///< those that vary here

  bool dense() const { return workload == "gemv" || workload == "gemm"; }
  bool shuffles() const { return workload == "shuffle"; }
  /// What is timed: "product", "iteration" or "shuffle".
  std::string step() const;
  /// "spmm, k = 8, node1": what tells the group from others on its matrix, with `more` after the k.
  std::string scope(const std::string& more = "", bool with_k = true) const;
  std::string title() const;
  /// The size of the problem, or nothing if the matrix was never read.
  std::string shape() const;
  /// The case's value on each axis that varies.
  std::vector<std::string> setting(const Record& record) const;
  /// "2×1, halo": what tells the case from the same kernel's others.
  std::string where(const Record& record) const;
  /// "auto on 2×1, halo"
  std::string name(const Record& record) const { return record.kernel + " on " + where(record); }
  /// Those of the timed cases, by cores and then by ranks.
  std::vector<Layout> layouts() const;
  /// "auto, rcm": the kernel, with the ordering if that varies, and the mapping of a dense product.
  std::string series(const Record& record) const;
  /// Those of the timed cases, fastest first, but with each kernel's together.
  std::vector<std::string> all_series() const;
  /// Those of the timed cases, in the sweep's order.
  std::vector<std::string> orderings() const;
};

/// "4 × 5, 7 entries", or without them if they were never counted.
std::string size_text(const Record::Matrix& matrix);
/// Runs may give one name to matrices of different sizes, whose times must not meet. Adds the size to such names.
void name_matrices_apart(std::vector<Record>& records);

/// In order of first appearance, but with the groups of a family together.
std::vector<Group> group_records(const std::vector<Record>& records);

/// Groups that differ only in the number of vectors, or of items to shuffle, ascending. Most are alone.
using Family = std::span<const Group>;
std::vector<Family> families_of(const std::vector<Group>& groups);
/// "a (spmm, node1)"
std::string family_title(Family family);

/// "name (scope)", or the name alone.
std::string scoped(const std::string& name, const std::string& scope);
/// "rcm order", or nothing for the natural one unless it is to be told from others.
std::string order_name(const std::string& ordering, bool among_others);

/// "3×2", with a star if it had more threads than cores.
std::string marked_layout(const Record& record);
constexpr const char* kOversubscribedNote = "* Oversubscribed: more threads than cores.";
bool any_oversubscribed(const Cases& cases);

/// A spec without its parameters.
std::string kernel_name(const Record& record);

}  // namespace spmvlab::report
