#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

/// Calls `check(file, header)` for each #include below `folder`, and returns how many there were.
template <class Check>
int for_each_include(const std::string& folder, Check check) {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(test::source_dir() / folder)) {
    std::ifstream in(entry.path());
    for (std::string line; entry.is_regular_file() && std::getline(in, line);) {
      if (!line.starts_with("#include ")) continue;
      check(fs::relative(entry.path(), test::source_dir()).string(), line.substr(10));
      ++count;
    }
  }
  return count;
}

TEST(Layers, IncludeOnlyThoseBelowThem) {
  const std::vector<std::string> layers{"kernels/", "runtime/", "analysis/", "experiments/", "tests/"};
  for (auto layer = layers.begin(); layer + 1 != layers.end(); ++layer) {
    const int includes = for_each_include(*layer, [&](const std::string& file, const std::string& header) {
      const auto is_in = [&](const std::string& higher) { return header.starts_with(higher); };
      EXPECT_FALSE(header.starts_with("..") || std::any_of(layer + 1, layers.end(), is_in)) << file << ": " << header;
    });
    EXPECT_GT(includes, 0) << *layer;
  }
}

TEST(Layers, KeepLibrariesWhereTheyBelong) {
  for_each_include("kernels", [](const std::string& file, const std::string& header) {
    for (const char* library : {"fmt/", "nlohmann/", "hwloc", "mpi.h", "likwid", "archive.h"})
      EXPECT_FALSE(header.starts_with(library)) << file << ": " << header;
  });
  for (const char* folder : {"analysis", "runtime/plan", "experiments/cli", "experiments/config", "experiments/sweep"})
    for_each_include(folder, [](const std::string& file, const std::string& header) {
      EXPECT_FALSE(header.starts_with("mpi.h") || header.starts_with("runtime/mpi/")) << file << ": " << header;
    });
}

}  // namespace
}  // namespace spmvlab
