#pragma once

#include <cstdint>
#include <span>

namespace spmvlab {

/// Whether the bits of a matrix's values are as likely to be single-precision complex numbers, with the real part in
/// the high half, as doubles.
bool may_be_float_pairs(std::span<const uint64_t> values);

}  // namespace spmvlab
