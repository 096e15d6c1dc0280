// What likwid's own tools (likwid-perfctr, likwid-pin, and likwid-mpirun through them) tell a program that they start.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spmvlab {

struct LikwidWrapper {
  /// That of this process, from the environment.
  static LikwidWrapper find();

  bool counts = false;            ///< it has programmed the counters, so nobody else may
  std::string marker_file;        ///< where it expects marker regions; empty without -m
  std::vector<int> counted_cpus;  ///< those on which regions count
  std::vector<int> pinned_cpus;   ///< one for each thread; empty if it does not pin
};

/// Lets the calling thread run on all CPUs of its cpuset again.
void undo_wrapper_binding();

/// A name for the `number`th region of a process, which holds `repeats` products of a case, that likwid's tools can
/// read back: they cut a name at 100 bytes, and split their tables at white space and commas.
std::string region_name(int number, const std::string& label, int64_t repeats);

}  // namespace spmvlab
