#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace spmvlab {

struct FreeMemory {
  int64_t bytes;
  const char* limit;  ///< where or under what, such as "under ulimit -v"
};

/// What so many processes like this one can still allocate and use together: the least that the node, their control
/// groups, `ulimit -v` and `ulimit -d` leave. /proc and /sys are looked for in `root`.
FreeMemory free_memory(int processes = 1, const std::filesystem::path& root = "/");

inline int64_t free_memory_bytes() { return free_memory().bytes; }

/// A size from /proc/self/status, such as "VmRSS:".
int64_t process_bytes(const std::string& key);

}  // namespace spmvlab
