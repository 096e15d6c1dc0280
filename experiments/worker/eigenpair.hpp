// The power method on a distributed matrix, for the command and the workload alike. Both functions are collective.
#pragma once

#include "experiments/worker/distributed_matrix.hpp"
#include "runtime/algorithms/power.hpp"

namespace spmvlab {

/// Starts from a vector that does not depend on the layout. `multiplier` must outlive the result.
PowerMethod make_power_method(const Multiplier& multiplier);

/// Iterates from the start until `rule` says to stop, or for `max_seconds`.
Record::Power converge(const Communicator& world, PowerMethod& method, const PowerRule& rule, double max_seconds);

}  // namespace spmvlab
