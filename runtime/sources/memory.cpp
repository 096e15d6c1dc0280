#include "runtime/sources/memory.hpp"

#include <unistd.h>

#include <cstdio>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

std::string gigabytes(double bytes) {
  char text[64];
  std::snprintf(text, sizeof text, "%.1f GB", bytes / 1e9);
  return text;
}

}  // namespace

void require_memory(const std::string& what, double bytes) {
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > physical)
    throw InputError(what + ": needs about " + gigabytes(bytes) + " of memory, and this machine has " +
                     gigabytes(physical));
}

}  // namespace spmvlab
