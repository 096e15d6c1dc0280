#pragma once

#include <cstdint>

namespace spmvlab {

/// What this process can still allocate and use: the least that the node, its control groups and `ulimit -v` leave.
int64_t free_memory_bytes();

}  // namespace spmvlab
