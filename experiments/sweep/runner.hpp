#pragma once

#include <vector>

#include "experiments/sweep/plan.hpp"
#include "experiments/sweep/results_folder.hpp"

namespace spmvlab {

/// Runs what the folder lacks of a planned sweep, matrix by matrix, with a matrix's layouts in alternating passes, and
/// returns all its records. A case's pass is stored as it arrives, and its record when its layout's last pass ends.
std::vector<Record> run_sweep(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster,
                              const ResultsFolder& folder);

}  // namespace spmvlab
