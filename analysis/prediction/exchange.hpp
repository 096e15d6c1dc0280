// How long messages and collectives take. The ranks of a node share one full-duplex link, and reach each other through
// memory.
#pragma once

#include "runtime/plan/census.hpp"

namespace spmvlab::prediction {

struct Network {
  double latency_seconds = 0;
  double bytes_per_second = 0;  ///< of a node's link, each way
};

struct Interconnect {
  /// The two sides of what a rank's messages cost.
  struct Cost {
    double core_seconds;     ///< copying within the node, during which the rank cannot compute
    double network_seconds;  ///< during which it can
  };

  Network network;
  int ranks_per_node;
  double memory_bytes_per_second;  ///< for one rank

  /// For each rank.
  std::vector<Cost> costs(const Deliveries& messages) const;
  /// All of a product's collectives, each by the fastest of its standard algorithms.
  double collective_seconds(const Ownership& ownership) const;
};

}  // namespace spmvlab::prediction
