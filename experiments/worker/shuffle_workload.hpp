#pragma once

#include "experiments/worker/crew.hpp"
#include "experiments/worker/workload.hpp"

namespace spmvlab {

/// Random permutations of as many items as the job's cases have rows.
std::unique_ptr<Workload> make_shuffle_workload(const Crew& crew, const Job& job);

}  // namespace spmvlab
