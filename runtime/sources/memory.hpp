#pragma once

#include <string>

namespace spmvlab {

/// Throws InputError, naming `what`, if this machine has less physical memory than `bytes`.
void require_memory(const std::string& what, double bytes);

}  // namespace spmvlab
