// Bytes flow from the file through zlib and then libarchive; each passes on what it does not recognise. libarchive
// could inflate gzip too, but it ignores the checksum, so a damaged file would become a different matrix.
#include "runtime/sources/files/byte_stream.hpp"

#include <archive.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kMostExpansion = 1000;
constexpr int64_t kAlwaysAllowedBytes = int64_t{256} << 20;
constexpr const char* kDamaged = "the compressed data is truncated or corrupt";

}  // namespace

bool Bytes::skip(int64_t count) {
  std::vector<char> block(std::min<size_t>(count, kBlockBytes));
  while (count > 0) {
    const size_t size = std::min<size_t>(count, block.size());
    if (read(block.data(), size) < size) return false;
    count -= static_cast<int64_t>(size);
  }
  return true;
}

ByteStream::ByteStream(std::string path)
    : path_(std::move(path)), block_(kBlockBytes), file_(nullptr, gzclose), archive_(nullptr, archive_read_free) {
  file_.reset(gzopen(path_.c_str(), "rbe"));
  if (!file_) throw InputError(path_ + ": " + (errno == ENOENT ? "no such file" : std::strerror(errno)));
  std::error_code unknown;
  if (const auto size = std::filesystem::file_size(path_, unknown); !unknown) file_bytes_ = static_cast<int64_t>(size);

  archive_.reset(archive_read_new());
  // Naming the filters leaves out those that start other programs, and those that take plain text for their own.
  for (const auto support :
       {archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_zstd,
        archive_read_support_filter_lz4, archive_read_support_format_raw, archive_read_support_format_empty})
    support(archive_.get());
  const auto supply = [](archive*, void* self, const void** block) -> la_ssize_t {
    return static_cast<ByteStream*>(self)->next_block(block);
  };
  if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  ended_ = status == ARCHIVE_EOF;
  if (!failure_.empty() || (status != ARCHIVE_OK && !ended_)) fail();
}

ByteStream::ByteStream(std::string path, Range bytes)
    : path_(std::move(path)),
      file_(gzopen(path_.c_str(), "rbe"), gzclose),
      archive_(nullptr, archive_read_free),
      left_(bytes.size()) {
  // Once zlib has seen that the file is plain, it seeks without reading.
  if (!file_ || gzdirect(file_.get()) == 0 || gzseek(file_.get(), bytes.begin, SEEK_SET) < 0)
    throw InputError(path_ + ": cannot seek in the file");
}

bool ByteStream::compressed() const {
  return archive_ && (gzdirect(file_.get()) == 0 || archive_filter_count(archive_.get()) > 1);
}

int64_t ByteStream::expansion_limit() const {
  return std::max(kAlwaysAllowedBytes, std::min(file_bytes_, INT64_MAX / kMostExpansion) * kMostExpansion);
}

void ByteStream::check_expansion(int64_t bytes) const {
  if (bytes > expansion_limit())
    throw InputError(path_ + ": expands to more than 256 MiB and 1000 times its size, which is the limit; " +
                     "if that is as it should be, decompress it first");
}

size_t ByteStream::read(char* bytes, size_t size) {
  if (!archive_) {
    const size_t count = gzfread(bytes, 1, std::min<size_t>(size, left_), file_.get());
    left_ -= static_cast<int64_t>(count);
    return count;
  }
  size_t filled = 0;
  while (filled < size && !ended_) {
    const la_ssize_t count = archive_read_data(archive_.get(), bytes + filled, size - filled);
    if (count < 0 || !failure_.empty()) fail();
    ended_ = count == 0;
    filled += count;
    check_expansion(given_ += count);
  }
  return filled;
}

ptrdiff_t ByteStream::next_block(const void** block) {
  *block = block_.data();
  const int count = gzread(file_.get(), block_.data(), kBlockBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return count;
  if (failure_.empty()) failure_ = status == Z_ERRNO ? std::strerror(errno) : kDamaged;
  return ARCHIVE_FATAL;
}

void ByteStream::fail() {
  if (failure_.empty()) {
    const char* detail = archive_error_string(archive_.get());
    failure_ = kDamaged + (detail != nullptr ? " (" + std::string(detail) + ")" : "");
  }
  throw InputError(path_ + ": " + failure_);
}

}  // namespace spmvlab
