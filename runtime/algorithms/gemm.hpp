// C = A B on a periodic q x q grid, in q steps. In each, rank (i, j) adds A(i, l) B(l, j) to its block of C:
//
//            l                    A(i, l) comes                        B(l, j) comes
//   Cannon   (i + j + step) % q   from the right, after a skew by i    from below, after a skew by j
//   Fox      (i + step) % q       by a broadcast along the grid row    from below
#pragma once

#include <memory>
#include <string>

#include "kernels/core/operator.hpp"
#include "runtime/algorithms/tile.hpp"
#include "runtime/mpi/phase_clock.hpp"

namespace spmvlab {

/// A way to multiply the operands that it was made for. A and B stay as they are.
class DenseProduct {
 public:
  virtual ~DenseProduct() = default;
  /// Collective.
  virtual void multiply(PhaseClock& clock) = 0;

  // Of this rank, in the last product. A library that does its own exchange leaves them as they are.
  Messages sent;
  Traffic traffic = Traffic::unknown();  ///< each block once for each use; what BLAS copies inside is not known
};

/// `mapping` is cannon or fox, and the operands have one block on each rank of a square grid. Collective.
std::unique_ptr<DenseProduct> make_grid_product(const Communicator& world, const std::string& mapping,
                                                Operands& operands);

}  // namespace spmvlab
