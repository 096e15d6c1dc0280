#include "runtime/sources/memory.hpp"

#include <cstdio>

#include "kernels/core/error.hpp"
#include "runtime/process/free_memory.hpp"

namespace spmvlab {

std::string memory_text(double bytes) {
  char text[64];
  if (bytes < 1e9) {
    std::snprintf(text, sizeof text, "%.*f MB", bytes < 1e7 ? 1 : 0, bytes / 1e6);
  } else {
    std::snprintf(text, sizeof text, "%.1f GB", bytes / 1e9);
  }
  return text;
}

void require_memory(const std::string& what, double bytes, int processes) {
  constexpr double kNotWorthAsking = 1e6;  // the answer takes longer than filling this much
  if (bytes < kNotWorthAsking) return;
  if (const FreeMemory free = free_memory(processes); bytes > static_cast<double>(free.bytes))
    throw InputError(what + ": needs about " + memory_text(bytes) + " of memory, and " +
                     memory_text(static_cast<double>(free.bytes)) + " are free " + free.limit);
}

}  // namespace spmvlab
