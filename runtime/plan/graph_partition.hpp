#pragma once

#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// The part of each vertex of a square pattern: parts with equally many entries, and few edges between them, by METIS.
/// The pattern need not be symmetric, and its values are not read.
std::vector<int32_t> partition_graph(const CsrView& a, int parts);

}  // namespace spmvlab
