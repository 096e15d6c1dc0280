// What every rank of a mapping would hold and send, counted from the whole matrix in one threaded pass.
#pragma once

#include "runtime/plan/ownership.hpp"

namespace spmvlab {

/// Messages that travel at the same time, between ranks that fill nodes in their order.
struct Deliveries {
  struct Port {
    Flow out, in;
  };

  Deliveries(int ranks, int ranks_per_node) : ranks_per_node(ranks_per_node), near(ranks), far(ranks) {}

  void add(int from, int to, int64_t bytes) {
    if (bytes == 0) return;
    std::vector<Port>& ports = from / ranks_per_node == to / ranks_per_node ? near : far;
    ports[from].out += {bytes, 1};
    ports[to].in += {bytes, 1};
  }
  Deliveries& operator+=(const Deliveries& other);

  int ranks_per_node;
  std::vector<Port> near;  ///< for each rank: within its node,
  std::vector<Port> far;   ///< and over the network
};

/// The size of a matrix that a rank multiplies by.
struct PartSize {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t nnz = 0;
};

struct Census {
  std::vector<PartSize> main;    ///< for each rank
  std::vector<PartSize> remote;  ///< the entries that wait for a halo
  std::vector<Flow> sent;        ///< as a run records it
  Deliveries halo;
};

Census take_census(const CsrView& a, const Ownership& ownership, int ranks_per_node);

}  // namespace spmvlab
