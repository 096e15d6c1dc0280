#pragma once

#include <string>

#include "runtime/mpi/communicator.hpp"
#include "runtime/sources/dense.hpp"

namespace spmvlab {

/// Writes vectors, of which `mine` holds this rank's `rows`, as one Matrix Market array. With `parallel` loading each
/// rank writes its own lines, by MPI-IO; with `root`, or into a pipe, rank 0 gathers and writes all. Collective.
void write_vectors(const Communicator& world, const std::string& path, const Dense& mine, const Partition& rows,
                   const std::string& loading);

}  // namespace spmvlab
