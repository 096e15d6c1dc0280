#pragma once

#include "experiments/worker/crew.hpp"
#include "experiments/worker/workload.hpp"

namespace spmvlab {

/// C = A B, for the job's matrix taken as dense, and a generated B with the case's `vectors` as its columns.
std::unique_ptr<Workload> make_gemm_workload(const Crew& crew, const Job& job);

}  // namespace spmvlab
