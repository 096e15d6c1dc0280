#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/protocol.hpp"

namespace spmvlab {

/// "all", for ranks or threads.
constexpr int kAll = 0;
constexpr int kMostRanksOrThreads = 1 << 16;
constexpr size_t kMostCases = 100'000;
constexpr int kMostVectors = 1024;
constexpr int64_t kMostItems = 2'000'000'000;  // MPI counts them in ints

/// A number of ranks: in all, or for each node or NUMA domain.
struct RankCount {
  enum class Per { job, node, numa };
  int count = 1;
  Per per = Per::job;
};

/// Lists whose product is a set of cases. Every name in them is valid. An empty list leaves the choice to the
/// workload: see `axes_of`.
struct Axes {
  std::vector<std::string> matrices;  ///< generators' specs and paths
  std::vector<int64_t> items;
  std::vector<std::string> kernels;
  std::vector<std::string> workloads{"spmv"};
  std::vector<RankCount> ranks{{}};
  std::vector<int> threads{kAll};
  std::vector<std::string> mappings;
  std::vector<std::string> partitions{"nnz"};
  std::vector<std::string> pinnings{"compact"};
  std::vector<std::string> cores{"all"};
  std::vector<std::string> loadings{"parallel"};
  std::vector<std::string> orderings{"natural"};
  std::vector<int> vectors;
};

struct Config {
  std::string name;  ///< for messages and for the default results folder
  std::string text;  ///< as JSON, after any settings
  std::vector<Axes> sweeps;
  std::vector<std::string> plugins;
  std::vector<std::string> hosts;
  std::vector<std::string> launcher;  ///< a command and its flags; empty for mpirun
  PowerRule power;
  std::string counters = "auto";
  std::vector<std::string> counter_groups;
  std::string simulation = "sampled";
  StopRule stop;
  int passes = 0;  ///< 0: three for a matrix with several layouts, else one
  double timeout_seconds = 600;
};

/// Reads a config and applies `settings`, each KEY=VALUE. Throws InputError with the file, and the line or the key.
Config load_config(const std::filesystem::path& file, const std::vector<std::string>& settings);

/// The config of `bench`: every kernel on one core, on threads and on ranks.
Config bench_config(const std::vector<std::string>& matrices, const std::vector<std::string>& settings);

/// The keys that a config may have.
std::vector<std::string> config_keys();

}  // namespace spmvlab
