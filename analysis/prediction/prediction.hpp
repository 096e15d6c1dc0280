// Each mapping's exact messages and modelled time, on a cluster of equal nodes that need not exist.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/prediction/exchange.hpp"
#include "analysis/prediction/machine_file.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab::prediction {

struct Scenario {
  MachineFile machine;
  Network network;
  std::vector<int> ranks;  ///< ascending
  int threads = 1;
  int ranks_per_node = 1;
  std::vector<std::string> mappings;
  std::string partition = "nnz";
  std::optional<double> gflops;  ///< measured, of one rank on the whole matrix

  bool oversubscribed() const;
};

/// One product under one mapping on some ranks.
struct Point {
  int ranks = 0;
  double seconds = 0;
  double compute_seconds = 0;  ///< on the slowest rank
  double efficiency = 0;       ///< the time on one rank, over `ranks` times `seconds`
  std::vector<int64_t> nnz;    ///< for each rank
  std::vector<Flow> sent;

  /// What computing does not hide.
  double exchange_seconds() const { return seconds - compute_seconds; }
  Flow total_sent() const;
};

struct Curve {
  std::string mapping;
  std::vector<Point> points;  ///< one for each of the scenario's counts of ranks
};

/// How `checkerboard` fares against a mapping that keeps whole rows.
struct Crossover {
  std::string rival;
  std::vector<int> ahead_at;  ///< the counts of ranks at which it is faster
  std::optional<int> ranks;   ///< the count from which on it always is
};

struct Prediction {
  struct Skipped {
    std::string mapping, reason;
  };

  Scenario scenario;
  std::string matrix;
  PartSize size;
  std::vector<Curve> curves;
  std::vector<Skipped> skipped;
  std::vector<Crossover> crossovers;
};

/// Both curves are over the same counts of ranks.
Crossover find_crossover(const Curve& checkerboard, const Curve& rival);

/// Throws InputError if none of the mappings has a meaning here, or the matrix has no entries.
Prediction predict(const Source& source, const Scenario& scenario);

}  // namespace spmvlab::prediction
