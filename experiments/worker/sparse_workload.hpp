#pragma once

#include "experiments/worker/crew.hpp"
#include "experiments/worker/workload.hpp"

namespace spmvlab {

/// The workloads on the job's sparse matrix: `spmv`, `spmm`, `gemv` and `power`. To time the writing of y, it writes
/// `scratch_file`.
std::unique_ptr<Workload> make_sparse_workload(const Crew& crew, const Job& job, const std::string& scratch_file);

}  // namespace spmvlab
