#include "runtime/process/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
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

/// The bytes of the UTF-8 character that `text` begins with; 0 if it begins with none.
size_t character_size(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const size_t size = std::countl_one(first);
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  uint32_t code = first & 0x7FU >> size;
  for (const unsigned char next : text.substr(1, size - 1)) {
    if (std::countl_one(next) != 1) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  constexpr uint32_t kLeast[] = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeast[size - 2] && code <= 0x10FFFF && !surrogate ? size : 0;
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

std::string name_as_text(std::string_view name) {
  constexpr const char* kDigits = "0123456789ABCDEF";
  std::string text;
  while (!name.empty()) {
    const size_t size = name.starts_with("\\x") ? 0 : character_size(name);
    const auto first = static_cast<unsigned char>(name[0]);
    text +=
        size > 0 ? std::string(name.substr(0, size)) : std::string{'\\', 'x', kDigits[first / 16], kDigits[first % 16]};
    name.remove_prefix(std::max<size_t>(size, 1));
  }
  return text;
}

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
