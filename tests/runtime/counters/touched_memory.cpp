#include "tests/runtime/counters/touched_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

std::string parent_of(const fs::path& process) {
  std::ifstream status(process / "status");
  std::string line;
  while (std::getline(status, line) && !line.starts_with("PPid:")) {
  }
  return line;
}

std::vector<fs::path> ranks() {
  const std::string parent = parent_of("/proc/self");
  std::vector<fs::path> found;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const fs::path& process = entry.path();
    if (std::isdigit(process.filename().string()[0]) != 0 && parent_of(process) == parent &&
        fs::equivalent(process / "exe", "/proc/self/exe", gone))
      found.push_back(process);
  }
  return found;
}

}  // namespace

void forget_touches() {
  // 1 clears the bits. 4 flushes the TLB, without which a page that it holds would not get its bit again.
  for (const fs::path& rank : ranks())
    for (const char* request : {"1", "4"}) std::ofstream(rank / "clear_refs") << request;
}

double touched_bytes() {
  double kib = 0;
  for (const fs::path& rank : ranks()) {
    std::ifstream maps(rank / "smaps");
    double referenced = 0;
    for (std::string line; std::getline(maps, line);) {
      const auto figure = [&] { return std::stod(line.substr(line.find(':') + 1)); };
      if (line.starts_with("Referenced:")) referenced = figure();
      if (line.starts_with("Anonymous:")) kib += std::min(referenced, figure());
    }
  }
  return 1024 * kib;
}
