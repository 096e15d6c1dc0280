// The whole of this folder in a build without likwid.
#include "runtime/counters/counters.hpp"

namespace spmvlab {

class LikwidSession {};

CounterSupport probe_counters() {
  return {false, "built without likwid",
          "Install likwid with its headers (Debian: liblikwid-dev) and configure again with -Dlikwid=enabled."};
}

Counters::Counters(const std::vector<int>&) : failure_(probe_counters().reason) {}
Counters::~Counters() = default;
Counters::Reading Counters::measure(const std::function<void()>&) { return {{}, {}, failure_}; }
int Counters::runs() const { return 0; }  // NOLINT(readability-convert-member-functions-to-static): not with likwid

}  // namespace spmvlab
