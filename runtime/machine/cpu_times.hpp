#pragma once

#include <cstdint>
#include <istream>
#include <vector>

namespace spmvlab {

/// The clock ticks of some CPUs since the system started. Both are 0 if it does not say.
struct CpuTicks {
  int64_t all = 0;
  int64_t stolen = 0;  ///< by the hypervisor, for other guests
};

/// `statistics` is in the format of /proc/stat.
CpuTicks read_cpu_ticks(std::istream&& statistics, const std::vector<int>& cpus);

}  // namespace spmvlab
