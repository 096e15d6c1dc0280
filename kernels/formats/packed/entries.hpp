#pragma once

#include "kernels/core/operator.hpp"
#include "kernels/formats/packed/layout.hpp"

namespace spmvlab::packed {

/// The entries that a window holds.
void list_window(const Window& window, const Common& common, const EntryVisitor& visit);

/// Its reads of x, and the updates of y that mirrored entries make.
void trace_window(const Window& window, const Common& common, Trace& trace);

}  // namespace spmvlab::packed
