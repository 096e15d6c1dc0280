#pragma once

#include "experiments/config/config.hpp"
#include "runtime/machine/topology.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// The bytes of a matrix in CSR, with so many vectors on each side.
double product_bytes(const Shape& shape, int vectors = 1);

/// The nodes that a run may use, and how ranks are started on them.
struct Cluster {
  std::vector<Topology> nodes;
  std::vector<std::string> addresses = {};  ///< of each node; empty if this is the only one
  std::vector<std::string> launcher = {};   ///< as the config gives it

  static Cluster local() { return {{Topology::local()}}; }
  /// The config's hosts, or else those of the Slurm allocation, or else this node. Others are asked what they are made
  /// of.
  static Cluster find(const Config& config);

  /// Settles "all", and deals the ranks to the nodes in proportion to their cores. Every rank gets equally many
  /// threads, so the node with the fewest cores for each rank decides. Throws Unsuitable if a node lacks the cores.
  Layout resolve(RankCount ranks, int threads, std::string pinning, const std::string& cores) const;
  /// Throws Unsuitable if some node cannot hold its share of the layout, and InputError for a CPU that is not allowed.
  bool oversubscribed(const Layout& layout) const;
  /// Throws InputError if the nodes together cannot hold the matrix and its vectors. `ranks` matters under
  /// `ulimit -v`, which holds for each of them.
  void require_room_for(const Source& source, int ranks = kMostRanksOrThreads) const;
};

}  // namespace spmvlab
