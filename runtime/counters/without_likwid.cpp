// What needs likwid, in a build without it.
#include "runtime/counters/counters.hpp"
#include "runtime/counters/markers.hpp"

namespace spmvlab {

class LikwidSession {};

CounterSupport probe_counters() {
  return {false, "built without likwid",
          "Install likwid with its headers (Debian: liblikwid-dev) and configure again with -Dlikwid=enabled."};
}

Counters::Counters(const std::vector<int>&, const std::vector<std::string>&) : failure_(probe_counters().reason) {}
Counters::~Counters() = default;
Counters::Reading Counters::measure(const std::function<void()>&) { return {{}, {}, failure_}; }
Counters::Metrics Counters::read_further_groups(const std::function<void()>&, int64_t) { return {{}, failure_}; }

Markers::Markers() = default;
Markers::~Markers() = default;
bool Markers::mark(const std::string&, const std::function<void()>&) const { return groups_ > 0; }

}  // namespace spmvlab
