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

  std::string scratch_file;  ///< a path beside the events, for a file that nobody will read

 private:
  std::ofstream file_;
};

/// The ranks of a job, with their threads pinned. Making one is collective.
struct Crew {
  Crew(const Communicator& world, const Layout& layout);

  /// Times a step from a barrier to the end of the slowest rank.
  Stopwatch stopwatch() const;
  /// Starts and ends a team, and waits for all ranks. Collective.
  void meet() const;
  /// The CPU of every thread on this node, given those of this rank. Collective.
  std::vector<int> cpus_in_use(const std::vector<int>& mine) const;
  /// Where each rank's threads run now. Collective.
  std::vector<Record::RankPlacement> observe() const;
  /// Every rank's figures, on rank 0. Collective.
  std::vector<Record::Rank> gather(const Record::Rank& mine) const;

  const Communicator& world;
  Communicator node;
  Topology topology;
  std::vector<int> node_cpus;  ///< all that this node's ranks may use
  bool oversubscribed = false;
};

}  // namespace spmvlab
