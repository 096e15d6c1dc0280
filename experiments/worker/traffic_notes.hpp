// What a record says about a case's traffic.
#pragma once

#include "experiments/worker/crew.hpp"
#include "experiments/worker/workload.hpp"

namespace spmvlab {

/// The format's bytes and what they are made of. `traffic` is that of all ranks.
void note_format_traffic(const Traffic& traffic, Record& record);

/// Simulates a step in the caches of each rank's node, in `full` or on a sample, and notes the traffic of each of
/// `levels`. Collective.
void note_simulated_traffic(const Crew& crew, const Trial& trial, const Traffic& traffic,
                            const std::vector<CacheLevel>& levels, bool full, Record& record);

}  // namespace spmvlab
