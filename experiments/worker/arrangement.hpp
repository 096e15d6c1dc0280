#pragma once

#include <memory>
#include <optional>

#include "analysis/results/record.hpp"
#include "runtime/mpi/mapping.hpp"
#include "runtime/sources/dense.hpp"

namespace spmvlab {

/// A matrix under one mapping and one partition. It serves any number of kernels.
struct Arrangement {
  /// Collective. `loaded` must outlive this. `weights` are the ranks' speeds, for the weighted partition.
  Arrangement(const Communicator& world, const RowBlock& loaded, const std::string& mapping_name,
              const std::string& partition, const std::vector<double>& weights, int64_t vectors);

  /// The matrix's own number for an entry of x or y that this rank holds.
  int64_t original(int64_t index) const;
  /// This rank's share of y, in the matrix's own order and spread as the loaded rows are. Collective.
  Dense in_order(const double* y_held) const { return in_order(y_held, mapping->y_owners, mapping->y_held); }
  Dense in_order(const double* values, const Partition& owners, Range held) const;
  /// The same for one vector of y, scaled to what it would be for the first vector's x.
  Dense unscaled_y(int64_t vector) const;
  int64_t nnz() const;
  /// Gives x its test values, and fills y with NaN, so that a row that a kernel leaves unwritten shows.
  void reset_vectors();

  const Communicator& world;
  const RowBlock& loaded;
  int64_t vectors;
  std::optional<RowBlock> moved;  ///< if the partition needs other rows on this rank than those loaded
  std::unique_ptr<Mapping> mapping;
  Traffic traffic;  ///< of the exchange and of x, which no kernel changes
  double distribute_seconds;
  Buffer<double> x;  ///< as this rank holds them, with the vectors side by side
  Buffer<double> y;
  Measured collect_seconds;
};

}  // namespace spmvlab
