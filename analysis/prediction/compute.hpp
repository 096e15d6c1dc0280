// How long a rank takes over its own entries with plain CSR.
#pragma once

#include <optional>

#include "analysis/prediction/machine_file.hpp"
#include "runtime/plan/census.hpp"

namespace spmvlab::prediction {

/// What one product with plain CSR moves: A with 32-bit indices, x once, and y with its write-allocate.
double moved_bytes(const PartSize& part);
/// The memory that it occupies.
double resident_bytes(const PartSize& part);

/// What makes a product slower than its bytes suggest. It is taken to be the same in all parts of a matrix.
struct Irregularity {
  /// From a sample of the rows.
  static Irregularity of(const CsrView& a);

  double uneven_rows = 0;        ///< the share whose length is not that of the row before
  double scattered_entries = 0;  ///< the share whose line of x was not used a moment before
};

/// What a node leaves to each of the ranks that run on it together.
class RankSpeed {
 public:
  /// A measured rate replaces the ceilings in `seconds`.
  RankSpeed(const MachineFile& machine, int ranks_on_node, int threads, Irregularity irregularity = {},
            std::optional<double> measured_bytes_per_second = {});

  /// For one part of a rank that has `working_set` bytes in all.
  double seconds(const PartSize& part, double working_set) const;
  /// Of main memory, for the one thread that calls MPI.
  double copying_bytes_per_second() const { return copying_bytes_per_second_; }

 private:
  struct Level {
    double bytes;
    double bytes_per_second;
  };

  /// The mean time to fetch a random line of `x_bytes`, beyond that of the innermost cache.
  double reload_seconds(double x_bytes, double working_set) const;

  Irregularity irregularity_;
  std::vector<Level> levels_;  ///< innermost first; the last holds anything
  double entries_per_second_;
  double copying_bytes_per_second_;
  std::optional<double> measured_bytes_per_second_;
};

}  // namespace spmvlab::prediction
