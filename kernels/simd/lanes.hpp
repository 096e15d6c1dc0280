// What layouts and kernels agree on, whatever the instruction set.
#pragma once

#include <cstdint>

namespace spmvlab {

/// Layouts are made for vectors of this many doubles; narrower CPUs use several registers for one.
constexpr int kLanes = 8;

/// Formats pad with -0.0, which `fma_stored` passes over.
constexpr double kPadding = -0.0;

/// A matrix entry as padded formats store it. A true -0.0 becomes 0.0, which changes no sum that starts from 0.0.
inline double stored_value(double value) { return value == 0 ? 0.0 : value; }

}  // namespace spmvlab
