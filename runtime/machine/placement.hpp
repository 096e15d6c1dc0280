// Which CPU each thread of each rank gets on one node. Planning binds nothing, so it works for any Topology.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/machine/topology.hpp"

namespace spmvlab {

struct Pinning {
  enum class Policy { compact, scatter, numa, none, list };

  /// Reads "compact", "scatter", "numa", "none" or "cpus:0,2,4-7". Throws InputError for anything else.
  static Pinning parse(std::string_view text);
  /// Text that `parse` reads back; equal pinnings give equal text.
  std::string str() const;
  bool operator==(const Pinning&) const = default;

  Policy policy = Policy::compact;
  std::vector<int> cpus;  ///< for Policy::list: OS indexes in rank, then thread order
};

struct Placement {
  std::vector<std::vector<int>> cpus;  ///< for each rank, one OS index a thread; empty lists under `none`
  bool oversubscribed = false;         ///< some threads have to share a CPU
};

/// Takes whole cores before SMT siblings and fast cores before slow ones, and no CPU again until all are in use.
/// Throws InputError for a listed CPU that is not allowed, and Unsuitable if the pinning cannot hold this layout.
Placement plan_placement(const Topology& node, int ranks, int threads, const Pinning& pinning);

}  // namespace spmvlab
