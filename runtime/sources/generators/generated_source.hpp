#pragma once

#include <memory>

#include "kernels/core/spec.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// Throws InputError for an unknown generator, a bad parameter or too many rows.
std::unique_ptr<Source> open_generator(const Spec& spec);

}  // namespace spmvlab
