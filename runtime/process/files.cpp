#include "runtime/process/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>

#include "runtime/process/output_file.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* action, const fs::path& file, int error = errno) {
  throw std::system_error(error, std::generic_category(), std::string("cannot ") + action + " " + file.string());
}

/// False, with errno set, if the text did not reach the disk.
bool write_and_sync(const Descriptor& out, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(out.number(), text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(written);
  }
  return fsync(out.number()) == 0 || errno == EINVAL;  // pipes and terminals have nothing to sync
}

}  // namespace

TemporaryDir::TemporaryDir(const fs::path& parent) {
  std::string name = fs::absolute(parent / "spmvlab-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) fail("write in", parent);
  path_ = name;
}

TemporaryDir::~TemporaryDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Descriptor::Descriptor(const fs::path& file, int flags) : number_(open(file.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) fail("open", file);
}

Descriptor::~Descriptor() { close(number_); }

bool is_stream(const std::string& path) {
  std::error_code ignored;
  if (fs::is_symlink(path, ignored) && (path.starts_with("/dev/") || path.starts_with("/proc/"))) return true;
  return fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
}

std::string read_text(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) fail("read", file);
  return {std::istreambuf_iterator<char>(in), {}};
}

void write_file(const fs::path& file, std::string_view text) {
  OutputFile out(file);
  out.write(text);
  out.commit();
}

void append_file(const fs::path& file, std::string_view text) {
  const Descriptor out(file, O_WRONLY | O_CREAT | O_APPEND);
  const off_t old_size = lseek(out.number(), 0, SEEK_END);
  if (write_and_sync(out, text)) return;
  const int error = errno;
  std::error_code ignored;
  fs::resize_file(file, old_size, ignored);  // a full disk must not leave half a line for the next reader
  fail("write", file, error);
}

}  // namespace spmvlab
