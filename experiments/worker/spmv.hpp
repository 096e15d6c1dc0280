#pragma once

#include "experiments/protocol.hpp"
#include "experiments/worker/workload.hpp"
#include "runtime/mpi/communicator.hpp"

namespace spmvlab {

/// The workload y = A x, for the job's matrix under each partition that its cases name.
std::unique_ptr<Workload> make_spmv(const Communicator& world, const Job& job);

}  // namespace spmvlab
