#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "runtime/sources/files/byte_stream.hpp"

namespace spmvlab {

/// A text file as chunks of whole lines, which can be parsed independently. A line ends in LF, CR LF or CR.
class TextFile {
 public:
  explicit TextFile(std::unique_ptr<Bytes> bytes) : bytes_(std::move(bytes)) {}
  explicit TextFile(const std::string& path) : TextFile(std::make_unique<ByteStream>(path)) {}
  /// The lines of a plain file that start within `bytes`. A line starts at byte `first`, and after each LF.
  TextFile(const std::string& path, Range bytes, int64_t first);

  /// Replaces `chunk` by the next lines, the last of which always has its ending. Returns false if none is left.
  bool next(std::string& chunk);
  /// Makes the unused end of a chunk the start of the next.
  void put_back(std::string_view lines) { pending_.insert(0, lines); }
  /// Whether the last chunk is known to have reached the end of the file.
  bool ended() const { return ended_; }
  /// Where in a plain file the next chunk starts.
  int64_t position() const { return read_ - std::ssize(pending_); }
  bool compressed() const { return bytes_->compressed(); }
  int64_t capacity() const { return bytes_->capacity(); }
  const std::string& path() const { return bytes_->path(); }

 private:
  std::unique_ptr<Bytes> bytes_;
  std::string pending_;
  int64_t read_ = 0;
  bool ended_ = false;
};

}  // namespace spmvlab
