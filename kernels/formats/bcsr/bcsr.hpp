// Block CSR: CSR whose entries are small square blocks.
//
//   a c | . . | e .      blocks  2 ...         in each block row
//   b d | . . | f g      col     0 4           the first column of each block
//                        val     a b c d | e f . g       column by column
//
// 8 bytes a position in a block, and 4 a block. A column of a block is one vector, and its entry of x is loaded once,
// so it wins on meshes with several unknowns at each point.
//
// Of a symmetric matrix it can store one triangle. A block below the diagonal then lies row by row, and also stands for
// its mirror: each row is multiplied by the block's x, and is added to the mirror's y as a column.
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
using BcsrKernel = BcsrCursor (*)(BcsrCursor at, Range rows, Fetching fetching, Product p);

template <Isa>
BcsrKernel bcsr_kernel(int size);

/// With one triangle, this many block rows are sorted by length, so that the CPU foresees where their loops end.
constexpr int kSortedBlockRows = 64;

struct MirroredRow {
  uint16_t top;       ///< from that of its window
  uint16_t plain;     ///< blocks, which come first
  uint16_t mirrored;  ///< blocks
};

struct MirroredCursor {
  Range own_rows;
  const MirroredRow* row;
  const int32_t* col;
  const double* val;
  bool finite = true;  ///< x is, in all rows so far
};

/// `rows` are whole windows of kSortedBlockRows, as far as those lie in the part.
using MirroredKernel = MirroredCursor (*)(MirroredCursor at, Range rows, Fetching fetching, Product p);

template <Isa>
MirroredKernel mirrored_bcsr_kernel(int size);

Variant bcsr_variant();

}  // namespace spmvlab
