#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/core/block.hpp"
#include "runtime/mpi/phase_clock.hpp"
#include "runtime/mpi/row_block.hpp"

namespace spmvlab {

using Operators = std::vector<Prepared>;

/// Where x and y are.
struct VectorLayout {
  Partition x_owners;  ///< the one rank that answers for each entry
  Partition y_owners;
  Range x_held;  ///< those that this rank owns, or else all
  Range y_held;
};

/// Who multiplies which entries, and the exchange around that. One mapping serves any number of kernels.
class Mapping : public VectorLayout {
 public:
  virtual ~Mapping() = default;

  /// The matrices that this rank multiplies by, the main one first. All ranks have equally many.
  virtual std::vector<CsrView> parts() const = 0;
  /// y = alpha A x, with an operator for each of `parts`, on arrays that hold `x_held` and `y_held`. Collective.
  virtual void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) = 0;

  /// What this rank sends each other in a product. For a collective, the least that any algorithm must send.
  std::vector<int64_t> bytes_to;
  int64_t buffer_words = 0;
  double theory_words = 0;  ///< of x and y, for a rank
  Traffic traffic;          ///< through memory, by packing and receiving

 protected:
  /// Sets the owners, what their collectives send, and that each rank holds what it owns.
  Mapping(const Communicator& world, const Ownership& ownership, int64_t vectors);

  /// The entries that `ownership` gives this rank. Collective.
  Csr deal(const RowBlock& block, const Ownership& ownership) const;

  /// The local product with one of `parts`.
  void apply(const Prepared& prepared, const CsrView& part, const Product& product, const Poll& poll = {}) {
    multiply_block(*prepared.op, product, {part.rows, part.cols, vectors_}, workspace_, poll);
  }
  /// The words of so many indices of x or y, as a message counts them.
  int words(int64_t indices) const { return static_cast<int>(indices * vectors_); }
  MessageLayout words(Partition shares) const;

  const Communicator& world_;
  int64_t vectors_;

 private:
  Workspace workspace_;
};

/// Collective. `world` and `block` must outlive the mapping. Those that keep whole rows follow the block's partition.
std::unique_ptr<Mapping> make_mapping(const std::string& name, const Communicator& world, const RowBlock& block,
                                      const Shares& shares);

std::unique_ptr<Mapping> make_halo_mapping(const Communicator& world, const RowBlock& block, const Ownership& ownership,
                                           int64_t vectors);
std::unique_ptr<Mapping> make_row_mapping(const Communicator& world, const RowBlock& block, const Ownership& ownership,
                                          int64_t vectors);
std::unique_ptr<Mapping> make_column_mapping(const Communicator& world, const RowBlock& block,
                                             const Ownership& ownership, int64_t vectors);
std::unique_ptr<Mapping> make_checkerboard_mapping(const Communicator& world, const RowBlock& block,
                                                   const Ownership& ownership, int64_t vectors);
std::unique_ptr<Mapping> make_arbitrary_mapping(const Communicator& world, const RowBlock& block,
                                                const Ownership& ownership, int64_t vectors);

}  // namespace spmvlab
