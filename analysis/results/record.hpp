// One case's result: a line of results.jsonl. What was not measured is empty here and null there, never 0.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spmvlab {

constexpr int kRecordSchema = 1;

using Measured = std::optional<double>;
using Text = std::optional<std::string>;

struct Record {
  struct Matrix {
    std::string name;
    int64_t rows = 0;
    int64_t cols = 0;
    std::optional<int64_t> nnz;
    std::optional<bool> few_values;  ///< a pattern, or constant coefficients: at most two distinct values
  };
  struct Seconds {
    Measured median, low, high;  ///< of one product; low and high bound a 95% interval
    std::vector<double> samples;
    std::vector<int> samples_per_pass;
  };
  struct Traffic {
    Measured mu_min, mu_measured;                            ///< words a flop
    Measured format_bytes, simulated_bytes, measured_bytes;  ///< of one product, summed over ranks
    Measured working_set_bytes;
  };
  struct Intensity {
    Measured model, format, simulated, measured;  ///< useful flops a byte
  };
  struct Counters {
    std::string status = "off";  ///< measured, unavailable or off
    Text reason;
    Measured flops;  ///< executed in one product, padding included
  };
  struct Ceiling {
    std::string level;  ///< L1, L2, L3 or memory
    double gbytes_per_second = 0;
  };
  struct Roofline {
    Measured bound_gflops, efficiency;
    Text basis;                         ///< the intensity used: measured, simulated or format
    Text level;                         ///< the level that holds the working set
    Measured gbytes_per_second;         ///< that level's bandwidth, probed in this case's own rounds
    std::vector<double> probe_samples;  ///< the same in each round
    Measured peak_gflops;
    std::vector<Ceiling> ceilings;  ///< read bandwidth of every level on this layout's cores, innermost first
  };
  struct RankPlacement {
    std::string host;
    std::vector<int> cpus;
  };
  struct Provenance {
    std::string version, compiler, flags, mpi;
    std::string host, cpu, system;
    std::string topology;  ///< one line: packages, NUMA domains, cores and caches
    std::string started;   ///< ISO 8601, UTC
    std::string config;    ///< JSON text, after --set
  };

  int schema = kRecordSchema;
  std::string status;  ///< ok, skipped or failed
  Text reason;
  std::string case_id;

  std::string workload, kernel, mapping, partition, pinning;
  int ranks = 1;
  int threads = 1;
  bool oversubscribed = false;
  std::string origin = "builtin";  ///< of the kernel: builtin, peer or plugin
  Text isa;
  std::vector<std::string> chosen;  ///< where the kernel tunes itself: what it chose, for each rank
  Text why;                         ///< and the reason, on rank 0

  Matrix matrix;
  Seconds seconds;
  Measured gflops, setup_seconds;
  Traffic traffic;
  Intensity intensity;
  Counters counters;
  Roofline roofline;
  std::vector<RankPlacement> placement;
  Provenance provenance;

  bool ok() const { return status == "ok"; }
};

}  // namespace spmvlab
