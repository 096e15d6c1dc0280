// The race against other libraries. Cases meet when they use the same number of cores, whatever their layouts,
// because some peers run one rank a core and others one thread a core.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/report/groups.hpp"

namespace spmvlab::report {

/// One matrix of a race.
struct Heat {
  const Group* group = nullptr;
  const Record* ours = nullptr;                ///< `auto` if it was timed, else the best built-in kernel, else null
  const Record* best_peer = nullptr;           ///< never null
  std::map<std::string, const Record*> peers;  ///< each library's best variant

  Measured ratio() const;
};

struct RatioSummary {
  size_t matrices = 0;
  Measured geometric_mean, minimum;
};

/// The matrices on which a peer was timed, for one workload, k, ordering, machine and number of cores.
struct Race {
  std::string order;  ///< empty if every race is in the natural one
  int cores = 1;
  std::vector<Heat> heats;

  std::string title(bool with_k = true) const;
  /// Over the heats that have a ratio.
  RatioSummary summary(bool with_few_values) const;
};

/// Most cores first, but oversubscribed ones last, and then by k. They point into the groups.
std::vector<Race> find_races(const std::vector<Group>& groups);

/// Runs of races that differ only in k, which share their tables.
std::vector<std::span<const Race>> across_k(const std::vector<Race>& races);

/// One library's line in a Dolan-Moré profile: its time over the fastest library's on each matrix, ascending.
/// A matrix on which it has no time is left out, so its line never reaches the top.
struct ProfileLine {
  std::string library;
  std::vector<double> slowdowns;
};

constexpr const char* kOurLibrary = "spmvlab";

/// Ours first.
std::vector<ProfileLine> performance_profile(const Race& race);

}  // namespace spmvlab::report
