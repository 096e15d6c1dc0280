// What the cases of one group say: ratios, ties, speed-ups and the verdict. The terminal and the HTML both use these.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/groups.hpp"

namespace spmvlab::report {

constexpr const char* kBaselineKernel = "csr-scalar";

struct Interval {
  double low, middle, high;
};

/// Of a timed case. One that has no interval gets its median three times.
Interval seconds_of(const Record& record);
Interval gflops_of(const Record& record);
/// Empty unless it is a shuffle.
Measured million_items_a_second(const Record& record);

/// How many times faster `record` is than `other`; empty if there is no other.
Measured speed_ratio(const Record& record, const Record* other);
/// Their intervals overlap.
bool tied(const Record& a, const Record& b);

/// Against csr-scalar on the same layout, and against the same kernel on 1×1. Both take the reference with the same
/// mapping, partition and so on if there is one, and the fastest otherwise; never one in another ordering.
Measured baseline_ratio(const Group& group, const Record& record);
Measured speed_up(const Group& group, const Record& record);
/// The cases that those two are taken against, if there are any.
const Record* baseline_of(const Group& group, const Record& record);
const Record* serial_reference(const Group& group, const Record& record);

struct IdealSpeedUp {
  double ratio;
  bool by_capability;
};
/// The ratio of the two cases' cores, or of their summed capabilities if those cores are not all of one kind.
IdealSpeedUp ideal_speed_up(const Record& record, const Record& reference);
constexpr const char* kCapabilityNote =
    " Where the cores are not all of one kind, the ideal speed-up is the ratio of their summed measured capability, in "
    "place of ranks × threads.";

/// "1.23×" or "tie": the fastest case over the second. Empty if there is no second.
std::string lead(const Group& group);
/// "85% of its L2 ceiling", or "of the peak" if no bandwidth bounds it.
std::string nearness(const Record& record);
/// One sentence on the fastest case, or on why there is none.
std::string verdict(const Group& group);
/// What the fastest case of `auto` chose, and why. Empty if there is none.
std::string tuning_note(const Group& group);
/// The first few distinct specs of `chosen`, without the parameters that are at their defaults.
std::string choices(const Record& record);

/// Cases that were not timed, gathered by their reason.
struct Omission {
  std::string status, cases, reason;
};
std::vector<Omission> omissions(const Group& group);
/// "12 timed, 1 skipped, 2 failed", without the zeros.
std::string tally(const std::vector<Group>& groups);

}  // namespace spmvlab::report
