#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/byte_stream.hpp"

namespace spmvlab {

/// The number that up to 8 bytes spell.
inline uint64_t unsigned_of(std::string_view bytes, bool big_endian) {
  uint64_t number = 0;
  for (size_t k = 0; k < bytes.size(); ++k)
    number = number << 8 | static_cast<unsigned char>(bytes[big_endian ? k : bytes.size() - 1 - k]);
  return number;
}

/// The same in two's complement, for 1 to 8 bytes.
inline int64_t signed_of(std::string_view bytes, bool big_endian) {
  const size_t unused = 64 - 8 * bytes.size();
  return static_cast<int64_t>(unsigned_of(bytes, big_endian) << unused) >> unused;
}

/// Hands out a stream's bytes a few at a time.
class BinaryReader {
 public:
  explicit BinaryReader(std::unique_ptr<Bytes> bytes) : bytes_(std::move(bytes)) {}

  /// The next `size` bytes, or all that are left. They last until the next call.
  std::string_view peek(size_t size) {
    if (held_.size() - at_ < size) refill(size);
    return std::string_view(held_).substr(at_, size);
  }

  /// Passes them too, and fails if the file ends first. `what` names them in the message.
  std::string_view take(size_t size, const char* what) {
    const std::string_view taken = peek(size);
    if (taken.size() < size) fail(std::string("the file ends within its ") + what);
    at_ += size;
    return taken;
  }

  /// Returns whether there were that many bytes.
  bool skip(int64_t count) {
    const int64_t near = std::min<int64_t>(count, held_.size() - at_);
    at_ += near;
    return bytes_->skip(count - near);
  }

  /// Reads to the end, where any checksum is.
  void finish() { skip(INT64_MAX); }

  const Bytes& bytes() const { return *bytes_; }
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(bytes_->path() + ": " + cause); }

 private:
  void refill(size_t size) {
    held_.erase(0, std::exchange(at_, 0));
    const size_t kept = held_.size();
    held_.resize(std::max(size, Bytes::kBlockBytes));
    held_.resize(kept + bytes_->read(held_.data() + kept, held_.size() - kept));
  }

  std::unique_ptr<Bytes> bytes_;
  std::string held_;
  size_t at_ = 0;
};

}  // namespace spmvlab
