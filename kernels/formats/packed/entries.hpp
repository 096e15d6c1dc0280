#pragma once

#include "kernels/core/operator.hpp"
#include "kernels/formats/packed/layout.hpp"

namespace spmvlab::packed {

/// The entries that a window holds, in the order in which the kernel meets them.
void list_window(const Window& window, const Common& common, const EntryVisitor& visit);

}  // namespace spmvlab::packed
