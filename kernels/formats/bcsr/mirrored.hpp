#pragma once

#include "kernels/core/parts.hpp"
#include "kernels/formats/bcsr/grid.hpp"

namespace spmvlab {

/// One triangle of the blocks among `rows`, and all their other blocks. `rows` are whole block rows as far as those lie
/// in the matrix, which is square and no smaller than a block. Throws Unsuitable if they are not symmetric.
std::unique_ptr<Part> mirrored_bcsr_part(const CsrView& a, Range rows, const BlockGrid& grid, Isa isa);

}  // namespace spmvlab
