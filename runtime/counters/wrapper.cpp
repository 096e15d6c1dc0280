#include "runtime/counters/wrapper.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string_view>

namespace spmvlab {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<int> cpu_list(const char* name) {
  std::istringstream list(variable(name));
  std::vector<int> cpus;
  for (int cpu = 0; list >> cpu; list.ignore()) cpus.push_back(cpu);
  return cpus;
}

}  // namespace

LikwidWrapper LikwidWrapper::find() {
  LikwidWrapper wrapper;
  wrapper.marker_file = variable("LIKWID_FILEPATH");
  wrapper.counts = !wrapper.marker_file.empty() || !variable("LIKWID_HWTHREADS").empty();
  wrapper.counted_cpus = cpu_list("LIKWID_THREADS");
  std::vector<int>& pinned = wrapper.pinned_cpus = cpu_list("LIKWID_PIN");
  if (!pinned.empty()) std::rotate(pinned.begin(), pinned.end() - 1, pinned.end());  // the main thread's comes last
  return wrapper;
}

void undo_wrapper_binding() {
  std::array<cpu_set_t, 8> all{};  // as many as Linux can have; it drops those outside the cpuset
  std::memset(all.data(), 0xff, sizeof all);
  sched_setaffinity(0, sizeof all, all.data());
}

std::string region_name(int number, const std::string& label, int64_t repeats) {
  std::string name = label.substr(0, 64);
  const auto unsafe = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) == 0 && !std::string_view("/:=.-").contains(letter);
  };
  std::ranges::replace_if(name, unsafe, '_');
  return fmt::format("{}_{}_x{}", number, name, repeats);
}

}  // namespace spmvlab
