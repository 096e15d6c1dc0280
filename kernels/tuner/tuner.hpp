#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// `auto`: times the candidate kernels on the matrix and keeps the fastest.
Variant auto_variant();

}  // namespace spmvlab
