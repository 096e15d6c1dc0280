// How a product prefetches what it streams from memory. That changes no layout and no result.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/core/spec.hpp"

namespace spmvlab {

/// How far ahead to prefetch a stream: the latency of memory times a core's bandwidth, about twice over.
constexpr int kLookaheadBytes = 8 << 10;

/// Leads repeat after this many cache lines, which are eight pages.
constexpr int kLeadLines = 512;
/// Their table goes on for this many more.
constexpr int kMostLinesAtOnce = 16;

struct Fetching {
  /// The parameters' defaults.
  Fetching();
  /// From a spec that has them.
  explicit Fetching(const Spec& spec);

  const uint16_t* leads;  ///< for each line, how many words further on to prefetch when a stream reaches it
  bool into_l1;           ///< CPUs differ in which level has the miss buffers to spare
};

/// `own`, and then the parameters of Fetching.
std::vector<Parameter> with_fetching(std::vector<Parameter> own);
bool has_fetching(const Spec& spec);
/// `spec` with each setting of those parameters, starting with its own.
std::vector<Spec> each_fetching(const Spec& spec);

}  // namespace spmvlab
