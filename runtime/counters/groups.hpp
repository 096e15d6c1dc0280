// Which of likwid's event groups give memory traffic and flops. Their names, and their metrics', differ by CPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/counters/metrics.hpp"

namespace spmvlab {

struct CounterGroup {
  std::string name;
  std::optional<int> gigabytes_metric;  ///< index of its memory volume; the volumes of the chosen groups add up
  std::optional<int> mflops_metric;     ///< index of its double-precision rate
};

/// The fewest groups in `group_path`/`architecture` that give what can be had of the two. Needs no counters.
std::vector<CounterGroup> choose_groups(const std::string& group_path, const std::string& architecture);

/// The names of all groups there and in ~/.likwid/groups, sorted.
std::vector<std::string> group_names(const std::string& group_path, const std::string& architecture);

/// The metrics of one of those; none if its file cannot be read.
std::vector<MetricFormula> group_metrics(const std::string& group_path, const std::string& architecture,
                                         const std::string& group);

}  // namespace spmvlab
