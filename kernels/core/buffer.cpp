#include "kernels/core/buffer.hpp"

#include <sys/mman.h>

#include <atomic>
#include <new>

namespace spmvlab {
namespace {

constexpr size_t kLineBytes = 64;
constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr size_t kSmallestMappedBytes = size_t{512} << 10;

// Arrays that all began on a huge page would compete for the same cache sets, so each starts a little way in.
constexpr size_t kStaggerBytes = 17 * kLineBytes;
constexpr size_t kStaggers = 32;

size_t mapped_bytes(size_t bytes) {
  return (bytes + kStaggers * kStaggerBytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

size_t past_huge_page(const void* address) { return reinterpret_cast<uintptr_t>(address) % kHugePageBytes; }

}  // namespace

Pages allocate_pages(size_t bytes) {
  if (bytes < kSmallestMappedBytes) return {::operator new(bytes, std::align_val_t{kLineBytes}), {bytes}};
  if (bytes > PTRDIFF_MAX / 2) throw std::bad_alloc();

  const size_t length = mapped_bytes(bytes);
  void* mapping = mmap(nullptr, length + kHugePageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const size_t lead = (kHugePageBytes - past_huge_page(mapping)) % kHugePageBytes;
  char* start = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(start + length, kHugePageBytes - lead);
  madvise(start, length, MADV_HUGEPAGE);  // only advice: small pages serve too

  static std::atomic<size_t> allocations;
  return {start + allocations++ % kStaggers * kStaggerBytes, {bytes}};
}

void ReleasePages::operator()(void* memory) const {
  if (bytes < kSmallestMappedBytes) {
    ::operator delete(memory, std::align_val_t{kLineBytes});
  } else {
    munmap(static_cast<char*>(memory) - past_huge_page(memory), mapped_bytes(bytes));
  }
}

}  // namespace spmvlab
