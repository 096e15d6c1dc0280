// The text form of a Pinning.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "kernels/core/error.hpp"
#include "runtime/machine/number_ranges.hpp"
#include "runtime/machine/placement.hpp"

namespace spmvlab {
namespace {

constexpr std::string_view list_prefix = "cpus:";

/// In the order of Pinning::Policy.
std::vector<std::string> policy_names() { return {"compact", "scatter", "numa", "none", "cpus:LIST"}; }

/// Appends "3" or "4-7" to `cpus`, and says whether `item` had that form.
bool append_range(std::string_view item, std::vector<int>& cpus) {
  const auto read = [](std::string_view digits, uint16_t& cpu) {  // 16 bits bound what a mistyped range can allocate
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), cpu);
    return error == std::errc() && end == digits.end();
  };
  const size_t dash = item.find('-');
  uint16_t first = 0;
  uint16_t last = 0;
  if (!read(item.substr(0, dash), first) ||
      !read(dash == std::string_view::npos ? item : item.substr(dash + 1), last)) {
    return false;
  }
  for (int cpu = first; cpu <= last; ++cpu) cpus.push_back(cpu);
  return first <= last;
}

}  // namespace

Pinning Pinning::parse(std::string_view text) {
  if (!text.starts_with(list_prefix)) {
    const std::vector<std::string> names = policy_names();
    const auto name = std::find(names.begin(), names.end(), text);
    if (name == names.end()) throw InputError(unknown_name("pinning", text, names));
    return {static_cast<Policy>(name - names.begin()), {}};
  }
  Pinning pinning{Policy::list, {}};
  for (size_t begin = list_prefix.size(); begin <= text.size();) {
    const std::string_view item = text.substr(begin, text.find(',', begin) - begin);
    if (!append_range(item, pinning.cpus)) {
      throw InputError(
          fmt::format("pinning '{}': '{}' is not a CPU number or a rising range, as in cpus:0,2,4-7", text, item));
    }
    begin += item.size() + 1;
  }
  return pinning;
}

std::string Pinning::str() const {
  if (policy != Policy::list) return policy_names()[static_cast<size_t>(policy)];
  return std::string(list_prefix) + number_ranges(cpus);
}

}  // namespace spmvlab
