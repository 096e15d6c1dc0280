// The irregular accesses of one part in one product, for a simulation of the caches.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/core/traffic.hpp"

namespace spmvlab {

/// Keeps the accesses to one cache line in `one_in`, and so all that meets that share of any cache's sets.
class Trace {
 public:
  enum class Array : uint8_t { x, y, scratch };

  struct Access {
    int64_t position;  ///< among all the accesses, kept or not
    uint64_t line;
    Array array;
    bool written;
  };

  /// `line_bytes` and `one_in` are powers of two. An index stands for `vectors` words.
  Trace(int line_bytes, int one_in, int64_t vectors)
      : line_shift_(std::countr_zero(static_cast<unsigned>(line_bytes / 8))), one_in_(one_in), vectors_(vectors) {}

  void read(Array array, int64_t index, int64_t count = 1) { touch(array, index, count, false); }
  void read_x(int64_t index, int64_t count = 1) { read(Array::x, index, count); }
  void update(Array array, int64_t index, int64_t count = 1) { touch(array, index, count, true); }

  /// For a part that lists its stores too: takes them out of `streamed`.
  void lists_stores() { streamed = Traffic::reading(streamed.read_bytes - streamed.allocated_bytes()); }

  /// Added to every index, which sets apart the arrays of different operators and stages.
  int64_t first_index = 0;
  /// All else that the part moves. It is taken to go by evenly, in order.
  Traffic streamed;
  std::vector<Access> kept;
  int64_t accesses = 0;

 private:
  void touch(Array array, int64_t index, int64_t count, bool written) {
    if (count <= 0) return;
    const int64_t word = (first_index + index) * vectors_;
    const int64_t first = word >> line_shift_;
    const int64_t last = (word + count * vectors_ - 1) >> line_shift_;
    for (int64_t line = (first + one_in_ - 1) & -one_in_; line <= last; line += one_in_)
      keep({accesses + (line - first), static_cast<uint64_t>(line), array, written});
    accesses += last - first + 1;
  }

  void keep(const Access& access) {
    // So soon after the same line, it can only hit.
    constexpr int64_t kSoon = 8;
    if (!kept.empty() && kept.back().line == access.line && kept.back().array == access.array &&
        access.position - kept.back().position <= kSoon)
      return;
    kept.push_back(access);
  }

  int line_shift_;
  int64_t one_in_;
  int64_t vectors_;
};

/// A trace for each part of each stage. Part p runs on thread p, and a stage ends before the next begins.
using StageTraces = std::vector<std::vector<Trace>>;

}  // namespace spmvlab
