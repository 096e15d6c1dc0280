#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/core/operator.hpp"
#include "runtime/mpi/row_block.hpp"

namespace spmvlab {

/// Who multiplies which entries, and the exchange around that. One mapping serves any number of kernels.
class Mapping {
 public:
  virtual ~Mapping() = default;

  /// The matrices that this rank multiplies by, the main one first. All ranks have equally many.
  virtual std::vector<CsrView> parts() const = 0;
  /// y = A x, from and to this rank's shares, with an operator for each of `parts`. Collective.
  virtual void multiply(const std::vector<Prepared>& operators, const double* x, double* y) = 0;
  /// The memory traffic of packing and receiving, on this rank.
  virtual Traffic traffic() const = 0;
};

/// Collective. `world` and `block` must outlive the mapping.
std::unique_ptr<Mapping> make_mapping(const std::string& name, const Communicator& world, const RowBlock& block);

std::unique_ptr<Mapping> make_halo_mapping(const Communicator& world, const RowBlock& block);
std::unique_ptr<Mapping> make_row_mapping(const Communicator& world, const RowBlock& block);

}  // namespace spmvlab
