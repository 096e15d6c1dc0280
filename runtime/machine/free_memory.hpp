#pragma once

#include <cstdint>
#include <string>

namespace spmvlab {

/// What this process can still allocate and use: the least that the node, its control groups and `ulimit -v` leave.
int64_t free_memory_bytes();

/// A size from /proc/self/status, such as "VmRSS:".
int64_t process_bytes(const std::string& key);

}  // namespace spmvlab
