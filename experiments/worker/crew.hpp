#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "experiments/protocol.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/mpi/communicator.hpp"

namespace spmvlab {

/// Tells spmvlab what happens. Only rank 0 writes.
class Reporter {
 public:
  Reporter(const Communicator& world, const std::string& events_file);

  void send(const Event& event);
  void enter(int index) { send({Event::Kind::enter, index}); }

 private:
  std::ofstream file_;
};

/// The ranks of a job, with their threads pinned. Making one is collective.
struct Crew {
  Crew(const Communicator& world, const Layout& layout);

  /// Times a step from a barrier to the end of the slowest rank.
  Stopwatch stopwatch() const;
  /// Where each rank's threads run now. Collective.
  std::vector<Record::RankPlacement> observe() const;
  /// The capacity of each cache level, over the cores of all ranks. Collective.
  std::vector<CacheLevel> caches() const;
  /// A figure that all ranks of a node share, summed over nodes. Collective.
  int64_t sum_over_nodes(int64_t value) const { return world.sum(node.rank() == 0 ? value : 0); }

  const Communicator& world;
  Communicator node;
  Topology topology;
  std::vector<int> node_cpus;  ///< all that this node's ranks may use
  bool oversubscribed = false;
};

}  // namespace spmvlab
