// Made-up records for the tests of summaries and reports.
#pragma once

#include <algorithm>
#include <numeric>

#include "analysis/results/record.hpp"

namespace spmvlab::test {

/// A case of 2 Mflop on "a" that reached `gflops`, with an interval of ±1% in time, under a bound of 10 GFLOP/s.
inline Record timed(const std::string& kernel, double gflops, int ranks = 1, int threads = 1) {
  Record record;
  record.status = "ok";
  record.workload = "spmv";
  record.kernel = kernel;
  record.mapping = "halo";
  record.ranks = ranks;
  record.threads = threads;
  record.matrix = {"a", 1000, 1000, 1'000'000, false};
  record.gflops = gflops;
  const double seconds = 2e-3 / gflops;
  record.seconds = {seconds, 0.99 * seconds, 1.01 * seconds, {}, {}};
  record.traffic.mu_min = 0.501;
  record.intensity = {0.2495, 0.16, {}, {}};
  record.counters = {"unavailable", "no counters here", {}};
  record.roofline.bound_gflops = 10;
  record.roofline.efficiency = gflops / 10;
  record.roofline.basis = "format";
  record.roofline.level = "memory";
  record.roofline.gbytes_per_second = 62.5;
  record.roofline.peak_gflops = 115;
  record.roofline.ceilings = {{"L1", 390}, {"memory", 44}};
  record.provenance.host = "node1";
  record.provenance.started = "2027-01-01T00:00:00Z";
  return record;
}

/// As CSR from memory: 12.5 bytes an entry by its format, and `reloads` more of x at every level.
inline Record simulated(Record record, double reloads = 0) {
  const double x = 0.1e6 + 1e6 * reloads;
  Record::Traffic& traffic = record.traffic;
  traffic.format_bytes = 12.5e6;
  traffic.split = {8e6, 0, 4.2e6, 0.1e6, 0.1e6, 0.1e6, 0};
  traffic.level = "memory";
  for (const char* level : {"L2", "L3", "memory"}) traffic.levels.push_back({level, 12.3e6 + x, 0.1e6, x});
  traffic.simulated_bytes = 12.4e6 + x;
  traffic.alpha = x / 8e6;
  traffic.simulated_one_in = 16;
  record.roofline.basis = "simulated";
  record.roofline.intensity = record.intensity.simulated = 2e6 / *traffic.simulated_bytes;
  return record;
}

inline Record untimed(const std::string& kernel, const std::string& status, const std::string& reason) {
  Record record = timed(kernel, 1);
  record.status = status;
  record.reason = reason;
  record.seconds = {};
  record.gflops = {};
  record.roofline = {};
  return record;
}

inline Record peer(const std::string& kernel, double gflops, int ranks = 1, int threads = 1) {
  Record record = timed(kernel, gflops, ranks, threads);
  record.origin = "peer";
  return record;
}

inline Record on(const std::string& matrix, Record record, bool few_values = false) {
  record.matrix.name = matrix;
  record.matrix.few_values = few_values;
  return record;
}

inline Record in(const std::string& ordering, Record record) {
  record.ordering = ordering;
  return record;
}

/// The same speed on k vectors.
inline Record with_k(int k, Record record) {
  record.workload = "spmm";
  record.vectors = k;
  for (Measured* seconds : {&record.seconds.median, &record.seconds.low, &record.seconds.high}) **seconds *= k;
  return record;
}

inline Record gemm(int size, const std::string& mapping, Record record) {
  record.workload = "gemm";
  record.mapping = mapping;
  record.matrix = {"dense:n=" + std::to_string(size), size, size, int64_t{size} * size, {}};
  record.vectors = size;
  return record;
}

inline Record shuffled(int64_t items, double seconds, int ranks) {
  Record record;
  record.status = "ok";
  record.workload = "shuffle";
  record.kernel = "buckets";
  record.ranks = ranks;
  record.matrix = {"items=" + std::to_string(items), items, 1, items, {}};
  record.seconds = {seconds, 0.99 * seconds, 1.01 * seconds, {}, {}};
  return record;
}

/// A case with a rank on each of node-a, node-b and so on, which compute for these times on equal shares.
inline Record spread(const std::vector<double>& microseconds, double gflops = 4) {
  const int ranks = static_cast<int>(microseconds.size());
  Record record = timed("auto", gflops, ranks);
  record.partition = "nnz";
  const auto longest = std::max_element(microseconds.begin(), microseconds.end());
  for (int rank = 0; rank < ranks; ++rank) {
    const double own = microseconds[rank];
    std::vector<int64_t> bytes_to(ranks);
    bytes_to[(rank + 1) % ranks] = 8000;
    record.per_rank.push_back(
        {1000, {0.5, 0.25, 0.125, 2e-6, own * 1e-6, (*longest - own) * 1e-6, {}}, 8000, 1, bytes_to, 2100, 2000, {}});
    record.placement.push_back({std::string("node-") + static_cast<char>('a' + rank % 26), {0, 1}, {0, 0}, {0, 0}});
  }
  record.balance.imbalance = *longest * ranks / std::accumulate(microseconds.begin(), microseconds.end(), 0.0);
  if (record.balance.imbalance >= 1.1) record.balance.straggler = longest - microseconds.begin();
  return record;
}

}  // namespace spmvlab::test
