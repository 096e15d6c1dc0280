#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/sweep/plan.hpp"

namespace spmvlab {

/// All that must stay the same for measurements to belong to one run: a digest of each thing, under the words by which
/// a message names it.
using Fingerprint = std::map<std::string, std::string>;

/// Of the config's keys, the cases, the matrix files, the programs, plug-ins and peers, and the hardware. Files count
/// by their contents. Host names do not count, since a job that is queued again gets other nodes.
Fingerprint fingerprint_of(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster);

/// The things that differ, or that only one of the two has.
std::vector<std::string> differences(const Fingerprint& before, const Fingerprint& now);

}  // namespace spmvlab
