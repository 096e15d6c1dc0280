// How spmvlab talks to its workers: a job file that all ranks read, and a file of events that rank 0 appends to.
// Files, unlike pipes through the launcher, wake no other process while a case is being timed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/results/record.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/measure/rounds.hpp"

namespace spmvlab {

struct Layout {
  int ranks = 1;
  int threads = 1;
  std::string pinning = "compact";
  std::string cores = "all";
  std::vector<int> ranks_on_node = {};  ///< for each node of the cluster

  bool operator==(const Layout&) const = default;
};

struct PowerRule {
  double tolerance = 1e-10;
  int64_t max_iterations = 10'000;
};

struct Permutations {
  int64_t items = 0;
  uint64_t seed = 0;
  int64_t count = 0;
};

struct Job {
  enum class Task { measure, multiply, power, shuffle, survey, describe };

  Task task = Task::measure;
  Layout layout;
  std::string matrix;  ///< as `open_source` takes it
  /// With their axes filled in, and `chosen` if an earlier pass has tuned them.
  std::vector<Record> cases;
  StopRule stop;
  PowerRule power;
  Permutations permutations;  ///< for shuffle, which writes them to `y_file`
  bool first_pass = true;     ///< what is not timed in rounds is measured in the first pass only
  std::string counters = "off";
  std::vector<std::string> counter_groups;  ///< further ones, of likwid's
  std::string simulation = "off";
  std::string x_file;  ///< for multiply; empty for ones
  std::string y_file;
  std::vector<std::string> plugins;
};

struct Event {
  enum class Kind {
    enter,      ///< the case `index` is about to run, or none if that is -1; a crash from here on is its fault
    result,     ///< `record` holds the case's measurements
    advice,     ///< `text` says how to enable counters
    topology,   ///< `text` is that of rank `index`'s node, encoded
    bad_input,  ///< the job ends, for the reason in `text`
    failure
  };

  Kind kind = Kind::enter;
  int index = -1;
  std::string text = {};
  std::optional<Record> record = {};
};

std::string encode(const Job& job);
std::string encode(const Event& event);
std::string encode(const Topology& node);
Topology decode_topology(const std::string& text);
Job decode_job(const std::string& text);
Event decode_event(const std::string& line);

}  // namespace spmvlab
