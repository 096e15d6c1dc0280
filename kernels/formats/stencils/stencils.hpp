// Stencils: several vectors at once, for runs of consecutive rows whose entries lie on the same diagonals.
//
//   | a b . . c . . |     offsets 0 1 4          A run stores its offsets once, and its values too if all its rows have
//   | . d e . . f . |     a b c  d e f  g h i    the same: 8 bytes an entry, or next to none.
//   | . . g h . . i |
//
// The usual stencils are unrolled, so that each diagonal has loads of its own, whose even steps a CPU can foresee. Runs
// from neighbouring lines of a grid can be woven together row by row, and then share X in the first-level cache.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

constexpr int kMostStrands = 4;

/// Its values go row by row, and within a row strand by strand.
struct StencilRun {
  int32_t rows = 0;  ///< of each strand
  int32_t length = 0;
  int32_t strands = 1;
  bool constant = false;   ///< only the first row's values are stored
  bool in_threes = false;  ///< its diagonals come three side by side
  int32_t first[kMostStrands] = {};

  [[gnu::always_inline]] int64_t values() const { return constant ? length : int64_t{length} * rows * strands; }
};

/// Runs whose offsets and values follow each other.
struct StencilChunk {
  const StencilRun* run;
  int64_t runs;
  const int32_t* offset;
  const double* val;
};

template <Isa>
void multiply_stencils(const StencilChunk& chunk, bool from_memory, Product p, Panel panel);

Variant stencils_variant();

}  // namespace spmvlab
