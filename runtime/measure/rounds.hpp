// Timing in interleaved rounds, so that a drift in the machine's speed meets all contenders alike.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "runtime/measure/statistics.hpp"

namespace spmvlab {

using Step = std::function<void()>;

/// Runs a step `repeats` times and returns the seconds that took. With several ranks it is collective and gives each
/// the slowest rank's time, so that all take the same decisions.
using Stopwatch = std::function<double(const Step& step, int64_t repeats)>;

/// The stopwatch of one process.
double time_here(const Step& step, int64_t repeats);

struct Contender {
  Step step;
  bool judged = true;  ///< whether its precision and its share of time count; a probe only runs along
  Step before = {};    ///< called before each of its batches, outside the timing,
  Step after = {};     ///< and this after the one that counts
};

struct StopRule {
  double precision = 0.02;
  double max_seconds = 1;  ///< for each judged contender
  int least_rounds = kLeastSamples + 1;
};

/// How many repeats of `step` last at least `seconds`.
int64_t repeats_for(const Step& step, double seconds, const Stopwatch& stopwatch);

/// The seconds of one step, for each contender and round. In a round each contender runs one batch to warm the caches
/// and one that is timed, each of at least a millisecond. All go on until all are precise or the time is up.
std::vector<std::vector<double>> time_in_rounds(const std::vector<Contender>& contenders, const StopRule& rule,
                                                const Stopwatch& stopwatch);

}  // namespace spmvlab
