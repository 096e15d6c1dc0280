#pragma once

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// The rows of a square matrix in reverse Cuthill-McKee order, on the pattern of A + Aᵀ. Each component is searched
/// breadth first from a pseudo-peripheral vertex, and a vertex's new neighbours are taken by degree and then by number.
Buffer<int32_t> reverse_cuthill_mckee(const CsrView& a);

}  // namespace spmvlab
