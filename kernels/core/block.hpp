// Products with several vectors, for any operator and either layout.
#pragma once

#include "kernels/core/operator.hpp"

namespace spmvlab {

/// The shape of Y = A X.
struct Block {
  int64_t rows;  ///< of A
  int64_t cols;
  int64_t vectors;
  bool row_major = true;
  int64_t ldx = vectors;
  int64_t ldy = vectors;
};

/// An operator that takes several vectors wants rows, and any other wants columns; vectors in the other layout are
/// copied.
void multiply_block(const Operator& op, const Product& product, const Block& block, Workspace& workspace,
                    const Poll& poll);

/// What that moves, apart from reading X once. `one` is the operator's traffic for one vector.
Traffic block_traffic(const Traffic& one, int64_t most_vectors, const Block& block);

/// Its two parts: the operator's own, which reads the matrix `passes` times, and that of copying the vectors.
Traffic widened(const Traffic& one, int64_t vectors, int64_t passes);
Traffic copy_traffic(int64_t most_vectors, const Block& block);

}  // namespace spmvlab
