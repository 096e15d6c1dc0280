// What formats ask about a pattern before they lay it out. No answer takes much more memory than the matrix.
#pragma once

#include <unordered_set>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// A set of at most `most` keys from a range: a bit for each key, unless the range is far longer than that.
class KeySet {
 public:
  KeySet(Range keys, int64_t most)
      : first_(keys.begin), bits_(keys.size() / 256 <= most ? ceil_div(keys.size(), 64) : 0) {}

  /// Returns whether the key is new.
  bool insert(int64_t key) {
    if (bits_.empty()) return few_.insert(key).second;
    const auto place = static_cast<uint64_t>(key - first_);
    const uint64_t bit = uint64_t{1} << place % 64;
    if ((bits_[place / 64] & bit) != 0) return false;
    bits_[place / 64] |= bit;
    return true;
  }

 private:
  int64_t first_;
  std::vector<uint64_t> bits_;
  std::unordered_set<int64_t> few_;
};

int64_t longest_row(const CsrView& a, Range rows);

/// Up to a few hundred rows that have entries, ascending and spread over the matrix; fewer if rows are long.
std::vector<int64_t> sample_rows(const CsrView& a);

/// Column minus row along the diagonal. That is 0, unless another holds more than twice as many sampled entries, as in
/// a block that a mapping has cut out of a larger matrix.
int64_t diagonal_offset(const CsrView& a);

}  // namespace spmvlab
