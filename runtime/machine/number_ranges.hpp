#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "kernels/core/error.hpp"

namespace spmvlab {

/// "0-3,8", in the order given.
inline std::string number_ranges(const std::vector<int>& numbers) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(numbers[first])
                                 : fmt::format("{}-{}", numbers[first], numbers[last]));
  }
  return join(runs, ",");
}

}  // namespace spmvlab
