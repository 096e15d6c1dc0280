// What workloads find out about their ranks alike.
#pragma once

#include "experiments/worker/crew.hpp"
#include "kernels/core/operator.hpp"
#include "runtime/mpi/phase_clock.hpp"

namespace spmvlab {

/// This rank's exchange, compute and wait in one step, which took about `step_seconds`. A long step runs only once.
/// Collective.
Record::Phases time_phases(const Crew& crew, const std::function<void(PhaseClock&)>& step, double step_seconds);

/// Collective.
Traffic sum_over_ranks(const Communicator& world, const Traffic& mine);

/// `work`, shared equally among this rank's threads.
std::vector<double> equal_shares(int64_t work);

void note_messages(const Messages& sent, Record::Rank& rank);

/// Throws Unsuitable, as agreed, if a node cannot give each of its ranks the `bytes` that it asks for. Collective.
void require_room(const Crew& crew, const std::string& what, double bytes);

}  // namespace spmvlab
