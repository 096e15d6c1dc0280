#pragma once

#include <filesystem>
#include <vector>

#include "experiments/sweep/plan.hpp"

namespace spmvlab {

/// Runs a planned sweep, matrix by matrix, with a matrix's layouts in alternating passes. A matrix's records are
/// added to results.jsonl in `folder` before the next begins; until then its finished passes are in passes.jsonl.
std::vector<Record> run_sweep(const Config& config, const std::vector<MatrixPlan>& plans, const Cluster& cluster,
                              const std::filesystem::path& folder);

}  // namespace spmvlab
