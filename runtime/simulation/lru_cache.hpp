#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace spmvlab {

/// A set-associative cache that evicts the line used least recently.
class LruCache {
 public:
  LruCache(int64_t sets, int ways) : sets_(sets), ways_(ways), tags_(sets * ways, UINT64_MAX) {}

  /// Whether the line was there. It is now.
  bool access(uint64_t line) {
    uint64_t* set = &tags_[line % sets_ * ways_];
    uint64_t moved = line;
    for (int way = 0; way < ways_; ++way) {
      std::swap(moved, set[way]);
      if (moved == line) return true;
    }
    return false;
  }

 private:
  uint64_t sets_;
  int ways_;
  std::vector<uint64_t> tags_;  ///< in each set, the latest first
};

}  // namespace spmvlab
