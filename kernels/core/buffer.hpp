#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace spmvlab {

struct ReleasePages {
  size_t bytes = 0;
  void operator()(void* memory) const;
};
using Pages = std::unique_ptr<void, ReleasePages>;

/// Memory aligned to a cache line; if large, on huge pages that nobody has touched. Throws std::bad_alloc.
Pages allocate_pages(size_t bytes);

/// An array that starts uninitialised, so that each page lands near the thread that first writes it.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(int64_t size) : pages_(allocate_pages(static_cast<size_t>(size) * sizeof(T))), size_(size) {}
  Buffer(int64_t size, T value) : Buffer(size) { std::fill_n(data(), size, value); }
  Buffer(Buffer&& other) noexcept : pages_(std::move(other.pages_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    pages_ = std::move(other.pages_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  static Buffer copy_of(const T* values, int64_t size) {
    Buffer buffer(size);
    std::copy_n(values, size, buffer.data());
    return buffer;
  }

  T* data() { return static_cast<T*>(pages_.get()); }
  const T* data() const { return static_cast<const T*>(pages_.get()); }
  T& operator[](int64_t i) { return data()[i]; }
  const T& operator[](int64_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  int64_t size() const { return size_; }
  int64_t bytes() const { return size_ * static_cast<int64_t>(sizeof(T)); }

  /// Forgets the elements from `size` on. Pages that were never written cost no memory.
  void truncate(int64_t size) { size_ = std::min(size, size_); }

 private:
  Pages pages_;
  int64_t size_ = 0;
};

}  // namespace spmvlab
