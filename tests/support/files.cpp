#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace spmvlab::test {

ScratchDir::ScratchDir() {
  std::string name = std::filesystem::temp_directory_path() / "spmvlab-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchDir::write(const std::string& name, std::string_view content) const {
  const auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string read_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

std::filesystem::path source_dir() { return SPMVLAB_SOURCE_DIR; }

std::filesystem::path public_data_dir() {
  const char* given = std::getenv("SPMVLAB_TEST_DATA");
  return given != nullptr ? std::filesystem::path(given) : source_dir().parent_path() / "shared";
}

}  // namespace spmvlab::test
