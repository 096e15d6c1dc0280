#include "runtime/machine/cpu_times.hpp"

#include <algorithm>
#include <sstream>

#include "kernels/core/spec.hpp"

namespace spmvlab {

CpuTicks read_cpu_ticks(std::istream&& statistics, const std::vector<int>& cpus) {
  constexpr int kStealColumn = 8;  // the guest times after it are counted in the first two as well
  CpuTicks total;
  for (std::string line; std::getline(statistics, line) && line.starts_with("cpu");) {
    std::istringstream words(line);
    std::string name;
    words >> name;
    if (!std::ranges::contains(cpus, to_integer(name.substr(3)))) continue;
    int64_t ticks = 0;
    for (int column = 1; column <= kStealColumn && words >> ticks; ++column) {
      total.all += ticks;
      if (column == kStealColumn) total.stolen += ticks;
    }
  }
  return total;
}

}  // namespace spmvlab
