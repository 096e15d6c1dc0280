#pragma once

#include "experiments/worker/workload.hpp"
#include "runtime/mpi/communicator.hpp"

namespace spmvlab {

/// The workload y = A x, for the matrix that `open_source` makes of `matrix` and for each of `cases`' partitions.
std::unique_ptr<Workload> make_spmv(const Communicator& world, const std::string& matrix,
                                    const std::vector<Record>& cases);

}  // namespace spmvlab
