// What a worker can be asked to do. Each is collective.
#pragma once

#include <optional>

#include "experiments/worker/crew.hpp"
#include "runtime/counters/counters.hpp"

namespace spmvlab {

/// One pass over the job's cases: each is prepared and verified, then they are timed together.
void measure_cases(const Job& job, const Crew& crew, const std::optional<CounterSupport>& support, Reporter& reporter);

/// Writes Y = A X.
void multiply_vectors(const Job& job, const Crew& crew);

/// The same, with A taken as dense, by Cannon's or Fox's algorithm.
void multiply_dense(const Job& job, const Crew& crew);

/// Writes random permutations, one a line.
void write_permutations(const Job& job, const Crew& crew);

/// Reports the dominant eigenvalue, and writes its vector if the job names a file.
void find_eigenpair(const Job& job, const Crew& crew, Reporter& reporter);

}  // namespace spmvlab
