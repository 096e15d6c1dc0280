// Block CSR: CSR whose entries are small square blocks.
//
//   a c | . . | e .      blocks  2 ...         in each block row
//   b d | . . | f g      col     0 4           the first column of each block
//                        val     a b c d | e f . g       column by column
//
// 8 bytes a position in a block, and 4 a block. A column of a block is one vector, and its entry of x is loaded once,
// so it wins on meshes with several unknowns at each point.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

constexpr int kLargestBlock = 8;

/// Where the next block row starts in each array. Up to kLargestBlock values past a block are read and not used.
struct BcsrCursor {
  Range own_rows;  ///< the first and last block rows may reach past these
  const uint32_t* blocks;
  const int32_t* col;
  const double* val;
};

/// `rows` start at the top of a block row.
using BcsrKernel = BcsrCursor (*)(BcsrCursor at, Range rows, Product p);

template <Isa>
BcsrKernel bcsr_kernel(int size);

Variant bcsr_variant();

}  // namespace spmvlab
