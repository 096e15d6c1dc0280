#include "runtime/sources/files/archive_stream.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {

ArchiveStream::ArchiveStream(const std::string& path)
    : file_(path), block_(kBlockBytes), archive_(archive_read_new(), archive_read_free), path_(path) {
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_zip_streamable(archive_.get());
  const auto supply = [](archive*, void* self, const void** block) -> la_ssize_t {
    return static_cast<ArchiveStream*>(self)->next_block(block);
  };
  if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) fail();
}

bool ArchiveStream::next() {
  archive_entry* entry = nullptr;
  do {
    const int status = archive_read_next_header(archive_.get(), &entry);
    // A warning says only that the locale cannot spell a name.
    if (failure_ || status < ARCHIVE_WARN || status == ARCHIVE_RETRY) fail();
    if (status == ARCHIVE_EOF) return false;
  } while (archive_entry_filetype(entry) != AE_IFREG);
  const char* name = archive_entry_pathname(entry);
  member_ = name != nullptr ? name : "";
  path_ = file_.path() + "(" + printable(member_.substr(member_.rfind('/') + 1)) + ")";
  capacity_ = file_.expansion_limit();
  if (archive_entry_size_is_set(entry)) capacity_ = std::clamp<int64_t>(archive_entry_size(entry), 0, capacity_);
  given_ = 0;
  ended_ = false;
  return true;
}

bool ArchiveStream::find(const std::string& name) {
  while (next())
    if (member_ == name) return true;
  return false;
}

size_t ArchiveStream::read(char* bytes, size_t size) {
  size_t filled = 0;
  while (filled < size && !ended_) {
    const la_ssize_t count = archive_read_data(archive_.get(), bytes + filled, size - filled);
    if (count < 0 || failure_) fail();
    filled += count;
    file_.check_expansion(given_ += count);
    ended_ = count == 0;
    // tar has no checksum of its own, and that of the compression around it comes last.
    if (ended_ && file_.compressed()) file_.skip(INT64_MAX);
  }
  return filled;
}

ptrdiff_t ArchiveStream::next_block(const void** block) noexcept {
  try {
    *block = block_.data();
    return static_cast<ptrdiff_t>(file_.read(block_.data(), block_.size()));
  } catch (...) {
    failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
}

void ArchiveStream::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  const char* detail = archive_error_string(archive_.get());
  throw InputError(file_.path() + ": the archive is truncated or corrupt" +
                   (detail != nullptr ? " (" + printable(detail) + ")" : ""));
}

std::unique_ptr<Bytes> Location::open() const {
  if (member.empty()) return std::make_unique<ByteStream>(path);
  auto stream = std::make_unique<ArchiveStream>(path);
  if (!stream->find(member)) throw InputError(path + ": the archive lacks '" + printable(member) + "'");
  return stream;
}

}  // namespace spmvlab
