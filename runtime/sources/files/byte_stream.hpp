#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "kernels/core/range.hpp"

struct archive;
struct gzFile_s;

namespace spmvlab {

/// A file's bytes from first to last, decompressed if its content is compressed. Failures are InputErrors.
class ByteStream {
 public:
  explicit ByteStream(std::string path);
  /// Some of the bytes of a file that is not compressed.
  ByteStream(std::string path, Range bytes);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// Returns the number of bytes read, which is less than `size` only at the end.
  size_t read(char* bytes, size_t size);
  const std::string& path() const { return path_; }
  bool compressed() const;

 private:
  ptrdiff_t next_block(const void** block);
  [[noreturn]] void fail();

  std::string path_;
  std::string failure_;  ///< the first cause; later ones only follow from it
  std::vector<char> block_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  int64_t left_ = INT64_MAX;
  bool ended_ = false;
};

}  // namespace spmvlab
