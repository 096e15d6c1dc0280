#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// `auto`: samples the matrix, shortlists encodings by a cost model, and times them for as long as its budget lasts.
Variant auto_variant();

}  // namespace spmvlab
