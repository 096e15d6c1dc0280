// Uses the counters as a node's leader does, and prints what it finds. An argument adds one of the scenes below.

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "runtime/counters/counters.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/machine/topology.hpp"

namespace {

using spmvlab::Counters;

void measure(const char* label, Counters& counters) {
  int calls = 0;
  const Counters::Reading reading = counters.measure([&] { ++calls; });
  const auto text = [](std::optional<double> value) { return value ? std::to_string(std::llround(*value)) : "none"; };
  std::cout << label << ": " << calls << " runs, bytes " << text(reading.memory_bytes) << ", flops "
            << text(reading.flops) << " [" << reading.reason << "]\n";
}

void measure_with(const char* variable, const char* value, Counters& counters) {
  setenv(variable, value, 1);
  measure(variable, counters);
  unsetenv(variable);
}

void suffer_faults(Counters& counters, const std::vector<int>& cpus) {
  try {
    counters.measure([] { throw std::runtime_error("thrown by the work"); });
  } catch (const std::runtime_error& error) {
    std::cout << error.what() << '\n';
  }
  Counters rival(cpus);
  measure("rival", rival);
  measure("after both", counters);
  measure_with("FAKE_REGISTERS_BYTES", "0", counters);
  measure_with("FAKE_REGISTERS_FLOPS", "0", counters);
  measure_with("FAKE_REGISTERS_FAULT", "io", counters);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string scene = argc > 1 ? argv[1] : "";
  std::cout << "probe: ";  // still buffered at the fork
  const spmvlab::CounterSupport support = spmvlab::probe_counters();
  std::cout << (support.available ? "available" : support.reason + " | " + support.advice) << '\n';

  const std::vector<int> cpus = spmvlab::Topology::local().cpus();
  std::vector<int> twice = cpus;
  twice.append_range(cpus);
  spmvlab::pin_team(1, {cpus.back()});
  {
    Counters counters(twice);
    measure("all", counters);
    if (scene == "faults") suffer_faults(counters, cpus);
  }
  if (scene == "reopen") {
    for (const auto& some : {std::vector<int>{}, {60000}, {cpus.back()}}) {
      Counters counters(some);
      measure("some", counters);
    }
  }
  std::cout << (spmvlab::Topology::local().cpus() == std::vector{cpus.back()} ? "still pinned\n" : "moved\n");
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
