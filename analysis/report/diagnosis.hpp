// The rules that read causes out of records, and all their thresholds. findings.cpp has the words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/report/groups.hpp"

namespace spmvlab::report {

enum class Limit {
  kOversubscribed,
  kExchange,      ///< the figure is its share of the ranks' time
  kImbalance,     ///< likewise
  kNoCeiling,     ///< nothing more can be said
  kAboveCeiling,  ///< the model is wrong, so it explains nothing
  kArithmetic,    ///< the core's peak
  kBandwidth,
  kCore,     ///< the figure is its entries a second over the cores' indexed loads a second
  kLatency,  ///< the figure is the words of x reloaded for each entry and vector
  kUnexplained,
};

struct Diagnosis {
  Limit limit;
  Measured figure = {};
  std::string level = {};  ///< of the bandwidth or the latency
};
/// Of a timed case: the first limit, in the order above, whose rule holds.
Diagnosis diagnose(const Record& record);

enum class Remedy {
  kHalo,
  kGraph,
  kFewerRanks,
  kByEntries,
  kWeighted,
  kReorder,
  kAuto,
  kMoreCores,
  kVectors,
  kSimulate
};
/// What may lift the limit of the group's fastest case and is in none of its cases, the most promising first.
std::vector<Remedy> remedies(const Group& group);

struct Payback {
  enum class Kind { kRepaid, kTie, kNever } kind;
  double products = 0;  ///< whole; 0 if the set-up is no longer than the baseline's
};
/// Empty if a set-up that matters was not recorded.
std::optional<Payback> payback(const Record& record, const Record& baseline);

enum class Superlinear { kCache, kNoise, kUnexplained };
/// Why a case passes its ideal speed-up over `serial`. Empty if it does not.
std::optional<Superlinear> superlinear(const Record& record, const Record& serial);

/// What of a case's disturbance is past its threshold.
Record::Disturbance flagged(const Record& record);

}  // namespace spmvlab::report
