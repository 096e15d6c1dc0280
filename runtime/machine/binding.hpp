// Puts this process's OpenMP threads where a Placement says, and reads back where they are.
#pragma once

#include <vector>

namespace spmvlab {

/// Call this first in main(). The program then runs, and starts children, as if OMP_PROC_BIND, OMP_PLACES and
/// GOMP_CPU_AFFINITY had never been set; an outer taskset still holds. For programs only, not for shared libraries.
void undo_openmp_binding();

/// Fixes the OpenMP team at `threads` and binds thread i to cpus[i], or leaves the binding alone if `cpus` is empty.
/// Throws std::runtime_error if the size or a binding is refused. The calling thread is thread 0, so processes that it
/// starts later inherit its one CPU. A parallel region of another size may replace threads: pin again after one.
void pin_team(int threads, const std::vector<int>& cpus);

/// The OS index of the CPU on which each thread of the team runs now.
std::vector<int> observe_team();

}  // namespace spmvlab
