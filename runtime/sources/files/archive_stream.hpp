#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "runtime/sources/files/byte_stream.hpp"

namespace spmvlab {

/// The regular files in a tar or zip archive, which may itself be compressed, one after another.
class ArchiveStream final : public Bytes {
 public:
  explicit ArchiveStream(const std::string& path);

  /// Moves to the next member. Returns false if none is left.
  bool next();
  /// Moves on to the first member of this name. Returns false if there is none.
  bool find(const std::string& name);
  const std::string& member() const { return member_; }

  size_t read(char* bytes, size_t size) override;
  /// "archive(member)"
  const std::string& path() const override { return path_; }
  bool compressed() const override { return true; }
  int64_t capacity() const override { return capacity_; }

 private:
  ptrdiff_t next_block(const void** block) noexcept;
  [[noreturn]] void fail() const;

  ByteStream file_;
  std::vector<char> block_;
  std::exception_ptr failure_;  ///< of `file_`; it may not pass through libarchive
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string member_;
  std::string path_;
  int64_t capacity_ = 0;
  int64_t given_ = 0;
  bool ended_ = false;
};

/// A file, or a member of the archive that it is.
struct Location {
  std::string path;
  std::string member = {};

  std::unique_ptr<Bytes> open() const;
};

}  // namespace spmvlab
