#include "runtime/machine/free_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace spmvlab {
namespace {

/// The number after the word `key` in a file, or with no key the number that the file starts with.
std::optional<int64_t> number_in(const std::filesystem::path& file, const std::string& key = "") {
  std::ifstream in(file);
  for (std::string word; word != key && in >> word;) continue;
  int64_t number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

int64_t process_bytes(const std::string& key) { return 1024 * number_in("/proc/self/status", key).value_or(0); }

int64_t free_memory_bytes() {
  int64_t least = 1024 * number_in("/proc/meminfo", "MemAvailable:").value_or(INT64_MAX / 1024);

  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    least = std::min<int64_t>(least, limit.rlim_cur - process_bytes("VmSize:"));

  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (auto group = "/sys/fs/cgroup" / std::filesystem::path(line.substr(4)); group.has_relative_path();
         group = group.parent_path())
      if (const auto most = number_in(group / "memory.max"))
        least = std::min(least, *most - number_in(group / "memory.stat", "anon").value_or(0));
  }
  return least;
}

}  // namespace spmvlab
