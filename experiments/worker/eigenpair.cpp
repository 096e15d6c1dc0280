#include "experiments/worker/eigenpair.hpp"

#include <cmath>

#include "kernels/core/reference.hpp"

namespace spmvlab {

PowerMethod make_power_method(const Multiplier& multiplier) {
  const Arrangement& arrangement = *multiplier.arrangement;
  double largest = 0;
  for (const double value : arrangement.loaded.own.csr.val) largest = std::max(largest, std::abs(value));
  return {arrangement.world, *arrangement.mapping,
          [&](double alpha, const double* x, double* y) { multiplier.multiply(alpha, x, y); },
          [&](int64_t index) { return test_value(arrangement.original(index)); }, arrangement.world.max(largest)};
}

Record::Power converge(const Communicator& world, PowerMethod& method, const PowerRule& rule, double max_seconds) {
  const double deadline = MPI_Wtime() + max_seconds;
  Record::Power result;
  method.restart();
  for (int64_t next_note = 1;;) {
    method.iterate();
    const int64_t done = method.iterations();
    result.converged = method.converged(rule.tolerance);
    const bool last = *result.converged || done >= rule.max_iterations || method.ended();
    if (!last && done < next_note) continue;
    // Notes thin out as the run grows, and only then do the ranks stop to agree on the time.
    next_note = done + 1 + done / 32;
    result.history_iterations.push_back(done);
    result.history_residuals.push_back(method.residual() == 0 ? 0 : method.residual() / std::abs(method.eigenvalue()));
    if (last || world.any(MPI_Wtime() > deadline)) break;
  }
  result.eigenvalue = method.eigenvalue();
  result.residual = method.residual();
  result.iterations = method.iterations();
  return result;
}

}  // namespace spmvlab
