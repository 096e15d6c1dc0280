// The metrics of a likwid group for many CPUs together. likwid gives them for each CPU, and neither their sum nor their
// mean is right for a ratio such as flops over a socket's bytes. So the counts are summed, and go through the formula.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spmvlab {

using Variables = std::map<std::string, double, std::less<>>;

/// The value of a formula of numbers, variables, + - * / and brackets. Empty if it holds anything else.
std::optional<double> evaluate_formula(const std::string& formula, const Variables& variables);

struct MetricFormula {
  std::string name;
  std::string formula;
};

/// What a group counted on a node between a start and a stop.
struct EventCounts {
  std::map<std::string, std::vector<double>> of_cpus;  ///< by counter; a socket's is 0 on all its CPUs but one
  Variables constants;
  double seconds = 0;
};

struct MetricValue {
  std::string group;
  std::string name;
  double value = 0;
  bool adds_up = false;  ///< over nodes, as volumes and rates do and ratios do not
};

/// The metric for one of the `repeats` products that were counted. Empty if its formula cannot be read; the value is
/// not finite where that divides by zero.
std::optional<MetricValue> metric_of(const std::string& group, const MetricFormula& metric, const EventCounts& counts,
                                     int64_t repeats);

/// One value for each metric, from those of all nodes: the sum or the mean. One that is not finite is left out.
std::vector<MetricValue> over_nodes(const std::vector<MetricValue>& values);

}  // namespace spmvlab
