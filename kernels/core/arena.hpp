#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kernels/core/buffer.hpp"
#include "kernels/core/range.hpp"

namespace spmvlab {

/// Hands out memory in order, for a layout whose size shows only as it is built. What it has handed out never moves.
class Arena {
 public:
  /// A generous guess costs little, since pages that are never written take no memory.
  explicit Arena(int64_t expected_bytes) : block_bytes_(expected_bytes) {}

  template <class T>
  T* take(int64_t count, int64_t alignment = alignof(T)) {
    const auto bytes = count * static_cast<int64_t>(sizeof(T));
    if (blocks_.empty() || round_up(used_, alignment) + bytes > blocks_.back().size()) {
      blocks_.emplace_back(std::max(bytes, block_bytes_));
      block_bytes_ = std::max(block_bytes_, taken_ / 4);
      used_ = 0;
    }
    const int64_t at = round_up(used_, alignment);
    taken_ += at + bytes - used_;
    used_ = at + bytes;
    return reinterpret_cast<T*>(blocks_.back().data() + at);
  }

  template <class T>
  const T* copy(const std::vector<T>& items) {
    T* to = take<T>(std::ssize(items));
    std::ranges::copy(items, to);
    return to;
  }

  int64_t bytes() const { return taken_; }

 private:
  std::vector<Buffer<std::byte>> blocks_;
  int64_t block_bytes_;
  int64_t used_ = 0;
  int64_t taken_ = 0;
};

}  // namespace spmvlab
