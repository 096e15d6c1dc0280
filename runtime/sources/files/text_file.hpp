#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "runtime/sources/files/byte_stream.hpp"

namespace spmvlab {

/// A text file as chunks of whole lines, which can be parsed independently. A line ends in LF, CR LF or CR.
class TextFile {
 public:
  explicit TextFile(std::string path) : bytes_(std::move(path)) {}

  /// Replaces `chunk` by the next lines, the last of which always has its ending. Returns false if none is left.
  bool next(std::string& chunk);
  /// Makes the unused end of a chunk the start of the next.
  void put_back(std::string_view lines) { pending_.insert(0, lines); }
  /// Whether the last chunk is known to have reached the end of the file.
  bool ended() const { return ended_; }
  const std::string& path() const { return bytes_.path(); }

 private:
  ByteStream bytes_;
  std::string pending_;
  bool ended_ = false;
};

}  // namespace spmvlab
