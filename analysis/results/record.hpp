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
  /// What the matrix looks like, in the case's ordering.
  struct Portrait {
    int grid_rows = 0, grid_cols = 0;
    std::vector<int64_t> cells;           ///< the entries in each cell of the grid, row by row
    std::vector<int64_t> lengths;         ///< a histogram of the rows' lengths: its classes,
    std::vector<int64_t> rows_of_length;  ///< and the rows in each
  };
  struct Seconds {
    Measured median, low, high;  ///< of one product; low and high bound a 95% interval
    std::vector<double> samples;
    std::vector<int> samples_per_pass;
  };
  /// What the format bytes are made of. They add up.
  struct Split {
    Measured values, padding, indices;  ///< of A; values can take less than a word each
    Measured x, y;                      ///< once each
    Measured write_allocate;
    Measured buffers;  ///< a mapping's, and a kernel's scratch memory
  };
  /// What a level gives to the one inside it, and takes back, in one simulated product.
  struct Level {
    std::string level;
    double read_bytes = 0, written_bytes = 0;
    double x_bytes = 0;  ///< of those read
  };
  struct Traffic {
    Measured mu_min, mu_measured;                            ///< words a flop
    Measured format_bytes, simulated_bytes, measured_bytes;  ///< of one product, summed over ranks
    Measured working_set_bytes;
    Text level = {};  ///< the one that holds the working set, whose traffic `simulated_bytes` is
    Split split = {};
    std::vector<Level> levels = {};            ///< from the second-level cache outwards
    Measured alpha = {};                       ///< words of x that come from `level`, for each entry and vector
    std::optional<int> simulated_one_in = {};  ///< of the caches' sets
  };
  struct Intensity {
    Measured model, format, simulated, measured;  ///< useful flops a byte
  };
  /// From a likwid group that the config names.
  struct Metric {
    std::string group, name;
    double value = 0;
  };
  struct Counters {
    std::string status = "off";  ///< measured, untrusted, unavailable or off
    Text reason;
    Measured flops;             ///< executed in one product, padding included
    Measured calibration = {};  ///< what they read on a kernel of known traffic, over that traffic
    std::vector<Metric> metrics = {};
  };
  /// While the case was timed.
  struct Disturbance {
    Measured steal_share;               ///< of its CPUs' time, taken by the hypervisor
    std::optional<int64_t> migrations;  ///< of threads between CPUs, seen from one round to the next
    Measured drift;                     ///< the slowest stretch of samples over the fastest, less 1
  };
  struct Ceiling {
    std::string level;  ///< L1, L2, L3 or memory
    double gbytes_per_second = 0;
  };
  /// The layout's cores of one kind, on nodes of one kind.
  struct Kind {
    std::string name;
    int cores = 0;
    Measured work_share;  ///< of the matrix's entries
    Measured peak_gflops;
    std::vector<Ceiling> ceilings;
  };
  struct Roofline {
    Measured bound_gflops, efficiency;
    Text basis;                         ///< the intensity used: measured, simulated or format
    Text level;                         ///< the level that binds
    Measured intensity;                 ///< useful flops for each byte of that level
    Measured gbytes_per_second;         ///< and its bandwidth
    std::vector<double> probe_samples;  ///< GB/s of the level that holds the working set, in each of the case's rounds
    std::vector<double> core_samples;   ///< 10^9 indexed loads a second from L1 on the slowest thread, likewise
    std::vector<double> team_samples;   ///< the seconds in which all threads and ranks meet, likewise
    Measured peak_gflops;
    std::vector<Ceiling> ceilings;  ///< read bandwidth of every level on this layout's cores, innermost first
    std::vector<Kind> kinds;        ///< the same for each kind; the figures above are their sums
    Measured capability_gflops;     ///< the sum of what each thread reaches alone on one small product
  };
  struct RankPlacement {
    std::string host;
    std::vector<int> cpus;
    std::vector<int> numa = {};       ///< the domain of each of `cpus`
    std::vector<int> core_kind = {};  ///< and its kind on that node, 0 being the fastest
  };
  struct Phases {
    Measured load, distribute, setup;  ///< seconds, once
    Measured exchange, compute, wait;  ///< of one product
    Measured collect;                  ///< writing y, once
  };
  struct Rank {
    int64_t nnz = 0;
    Phases seconds;
    std::optional<int64_t> bytes_sent, messages_sent;  ///< in one product; empty if the kernel does its own exchange
    std::vector<int64_t> bytes_to;                     ///< for each rank; empty past 128 ranks
    std::optional<int64_t> vector_words;               ///< x, y and the mapping's buffers
    Measured theory_vector_words;
    std::optional<int64_t> peak_memory_bytes;  ///< of the process, with all the cases that were timed together
  };
  struct Balance {
    Measured imbalance;            ///< the longest compute time over the mean
    std::optional<int> straggler;  ///< the rank with the longest, if that is 10% above the mean
  };
  struct Power {
    Measured eigenvalue, residual;  ///< the residual is |A x - lambda x| for a unit x
    std::optional<int64_t> iterations;
    std::optional<bool> converged;
    std::vector<int64_t> history_iterations;  ///< a thinned list
    std::vector<double> history_residuals;    ///< at those, over |lambda|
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
  std::string loading = "parallel";
  std::string ordering = "natural";
  int vectors = 1;            ///< the columns of X, or of B
  std::string cores = "all";  ///< the kinds of core that may be used
  int ranks = 1;
  int threads = 1;
  bool oversubscribed = false;
  std::string origin = "builtin";  ///< of the kernel: builtin, peer or plugin
  Text isa;
  std::vector<std::string> chosen;  ///< where the kernel tunes itself: what it chose, for each rank
  Text why;                         ///< and the reason, on rank 0

  Matrix matrix;  ///< for shuffle, the items as one column
  Portrait portrait;
  Seconds seconds;
  Measured gflops, setup_seconds;
  Measured total_seconds;    ///< load, distribute, set up, one product and collect, each on its slowest rank
  Measured compute_seconds;  ///< of one product, on the slowest rank, without exchange
  Traffic traffic;
  Intensity intensity;
  Counters counters;
  Roofline roofline;
  std::vector<RankPlacement> placement;
  std::vector<Rank> per_rank;
  Balance balance;
  Disturbance disturbance;
  Power power;
  Provenance provenance;

  bool ok() const { return status == "ok"; }
};

}  // namespace spmvlab
