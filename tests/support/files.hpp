// Files for tests: scratch folders, the source tree, and the public test data.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace spmvlab::test {

/// A fresh folder that is removed with the object.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Writes `content` to `name` in the folder and returns the file's path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& file);

std::filesystem::path source_dir();

/// The public matrices, format samples and topologies: $SPMVLAB_TEST_DATA, or else `shared` beside the source tree.
std::filesystem::path public_data_dir();

}  // namespace spmvlab::test

#define SKIP_WITHOUT_PUBLIC_DATA()                                      \
  if (!std::filesystem::is_directory(spmvlab::test::public_data_dir())) \
  GTEST_SKIP() << "no public test data in " << spmvlab::test::public_data_dir()
