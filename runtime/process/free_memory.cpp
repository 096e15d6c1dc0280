#include "runtime/process/free_memory.hpp"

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

FreeMemory free_memory(int processes, const std::filesystem::path& root) {
  FreeMemory least{1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(INT64_MAX / 1024), "on this node"};
  const auto lower = [&](int64_t bytes, const char* limit) {
    if (bytes < least.bytes) least = {std::max<int64_t>(bytes, 0), limit};
  };

  const auto apply_ulimit = [&](auto resource, const char* used, const char* name) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur < static_cast<rlim_t>(INT64_MAX / processes))
      lower(processes * (static_cast<int64_t>(limit.rlim_cur) - process_bytes(used)), name);
  };
  apply_ulimit(RLIMIT_AS, "VmSize:", "under ulimit -v");
  apply_ulimit(RLIMIT_DATA, "VmData:", "under ulimit -d");

  // Cached files count against a group's limit too, but they give way.
  const auto apply_groups = [&](const char* mount, std::filesystem::path group, const char* limit, const char* used) {
    for (;; group = group.parent_path()) {
      const std::filesystem::path folder = root / mount / group;
      if (const auto most = number_in(folder / limit))
        lower(*most - number_in(folder / "memory.stat", used).value_or(0), "in this job's or container's cgroup");
      if (!group.has_relative_path()) return;
    }
  };
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find('/') + 1);
    if (line.starts_with("0::/")) apply_groups("sys/fs/cgroup", group, "memory.max", "anon");
    if (line.contains(":memory:/")) apply_groups("sys/fs/cgroup/memory", group, "memory.limit_in_bytes", "total_rss");
  }
  return least;
}

}  // namespace spmvlab
