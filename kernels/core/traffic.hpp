#pragma once

#include <cstdint>

namespace spmvlab {

/// The bytes that one product with beta = 0 must move. An operator leaves out x, which depends on the matrix alone.
struct Traffic {
  int64_t read_bytes = 0;  ///< includes the write-allocate of stores that do not stream
  int64_t written_bytes = 0;
  int64_t resident_bytes = 0;  ///< the distinct memory touched
  // Of those read:
  int64_t value_bytes = 0;
  int64_t padding_bytes = 0;
  int64_t index_bytes = 0;
  int64_t x_bytes = 0;
  int64_t returning_bytes = 0;  ///< an earlier stage wrote them, and there are as many for each vector
  int64_t bypassing_bytes = 0;  ///< of those written: they stream past the caches
  bool known = true;            ///< false if a plug-in does not tell

  static constexpr int64_t Traffic::* kCounts[] = {
      &Traffic::read_bytes,  &Traffic::written_bytes,   &Traffic::resident_bytes,
      &Traffic::value_bytes, &Traffic::padding_bytes,   &Traffic::index_bytes,
      &Traffic::x_bytes,     &Traffic::returning_bytes, &Traffic::bypassing_bytes};

  static Traffic unknown() { return {.known = false}; }
  static Traffic reading(int64_t bytes) { return {bytes, 0, bytes}; }
  /// `bytes` include `padding`.
  static Traffic values(int64_t bytes, int64_t padding = 0) { return {bytes, 0, bytes, bytes - padding, padding}; }
  static Traffic indices(int64_t bytes) { return {.read_bytes = bytes, .resident_bytes = bytes, .index_bytes = bytes}; }
  static Traffic x(int64_t bytes) { return {.read_bytes = bytes, .resident_bytes = bytes, .x_bytes = bytes}; }
  static Traffic returning(int64_t bytes) { return {.read_bytes = bytes, .returning_bytes = bytes}; }
  static Traffic storing(int64_t bytes) { return {bytes, bytes, bytes}; }
  static Traffic streaming(int64_t bytes) {
    return {.written_bytes = bytes, .resident_bytes = bytes, .bypassing_bytes = bytes};
  }

  int64_t bytes() const { return read_bytes + written_bytes; }
  /// Read only to be written.
  int64_t allocated_bytes() const { return written_bytes - bypassing_bytes; }

  Traffic& operator+=(const Traffic& other) {
    for (const auto count : kCounts) this->*count += other.*count;
    known = known && other.known;
    return *this;
  }
  friend Traffic operator+(Traffic a, const Traffic& b) { return a += b; }
};

}  // namespace spmvlab
