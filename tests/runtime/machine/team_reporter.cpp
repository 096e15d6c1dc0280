// Starts as the real programs do, pins a team of THREADS to any CPUs given after it, and prints what it finds.
#include <sched.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include "kernels/core/parallel.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/machine/topology.hpp"

namespace {

void print(const char* label, const std::vector<int>& numbers) {
  std::cout << label;
  for (const int number : numbers) std::cout << ' ' << number;
  std::cout << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  spmvlab::undo_openmp_binding();
  print("allowed", spmvlab::Topology::local().cpus());
  const int threads = std::stoi(argv[1]);
  std::vector<int> cpus;
  for (int i = 2; i < argc; ++i) cpus.push_back(std::stoi(argv[i]));
  spmvlab::pin_team(threads, cpus);

  std::vector<int> mask_sizes(threads);
  spmvlab::for_each_part(threads, [&](int thread) {
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    mask_sizes[thread] = CPU_COUNT(&mask);
  });
  print("mask sizes", mask_sizes);
  if (!cpus.empty()) print("seen on", spmvlab::observe_team());
  for (const char* name : {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "OMP_PLACES_NOTE"}) {
    if (std::getenv(name) != nullptr) std::cout << "kept " << name << '\n';
  }
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
