#pragma once

#include <utility>

#include "runtime/mpi/communicator.hpp"

namespace spmvlab {

/// Splits the time of products into phases. While it is off, as in all timed products, it does nothing.
class PhaseClock {
 public:
  PhaseClock() = default;
  explicit PhaseClock(const Communicator& world) : world_(&world), mark_(MPI_Wtime()) {}

  /// The time since the last call went into this phase.
  void exchanged() { lap(exchange_seconds); }
  void computed() { lap(compute_seconds); }
  /// Before an exchange, a barrier tells waiting for slower ranks from the exchange itself.
  void meet() {
    if (world_ != nullptr) world_->barrier();
    lap(wait_seconds);
  }

  double exchange_seconds = 0;
  double compute_seconds = 0;
  double wait_seconds = 0;

 private:
  void lap(double& phase) {
    if (world_ == nullptr) return;
    const double now = MPI_Wtime();
    phase += now - std::exchange(mark_, now);
  }

  const Communicator* world_ = nullptr;
  double mark_ = 0;
};

}  // namespace spmvlab
