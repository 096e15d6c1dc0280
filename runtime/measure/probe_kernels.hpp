// The loops that find a core's limits, compiled once for each instruction set.
#pragma once

#include <cstdint>

#include "kernels/core/isa.hpp"

namespace spmvlab {

/// A sweep walks several streams at once, as a sparse product does, in steps of this many cache lines altogether.
constexpr int kSweepLines = 16;

/// Reads `steps` x kSweepLines cache lines, `repeats` times, and writes `written_lines` of each step back. If it is
/// `streaming`, as many go past the caches into the memory that follows instead.
template <Isa>
void sweep_memory(double* data, int64_t steps, int written_lines, bool streaming, int64_t repeats);

/// Runs independent multiply-adds on registers, and returns how many flops that was.
template <Isa>
double spin_flops(int64_t iterations);

/// Sums indexed loads from the first-level cache, and returns how many that was. It fills the core's issue slots, so it
/// slows down at least as much as a product does when another guest shares the core.
template <Isa>
double spin_loads(int64_t iterations);

}  // namespace spmvlab
