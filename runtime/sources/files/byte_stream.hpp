#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "kernels/core/range.hpp"

struct archive;
struct gzFile_s;

namespace spmvlab {

/// Bytes that are read from first to last. Failures are InputErrors.
class Bytes {
 public:
  static constexpr size_t kBlockBytes = size_t{128} << 10;

  Bytes() = default;
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  virtual ~Bytes() = default;

  /// Returns the number of bytes read, which is less than `size` only at the end.
  virtual size_t read(char* bytes, size_t size) = 0;
  /// What messages call them.
  virtual const std::string& path() const = 0;
  /// Whether they are anything but a file's own bytes.
  virtual bool compressed() const = 0;
  /// The most that there can be.
  virtual int64_t capacity() const = 0;

  /// Returns whether there were that many.
  bool skip(int64_t count);
};

/// A file's bytes, decompressed if its content is compressed.
class ByteStream final : public Bytes {
 public:
  explicit ByteStream(std::string path);
  /// Some of the bytes of a file that is not compressed.
  ByteStream(std::string path, Range bytes);

  size_t read(char* bytes, size_t size) override;
  const std::string& path() const override { return path_; }
  bool compressed() const override;
  int64_t capacity() const override { return compressed() ? expansion_limit() : file_bytes_; }

  /// The most bytes that a file of this size may expand to.
  int64_t expansion_limit() const;
  /// Throws InputError if `bytes` are more than that.
  void check_expansion(int64_t bytes) const;

 private:
  ptrdiff_t next_block(const void** block);
  [[noreturn]] void fail();

  std::string path_;
  std::string failure_;  ///< the first cause; later ones only follow from it
  std::vector<char> block_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  int64_t file_bytes_ = INT64_MAX;  ///< unknown for a pipe
  int64_t given_ = 0;
  int64_t left_ = INT64_MAX;
  bool ended_ = false;
};

}  // namespace spmvlab
