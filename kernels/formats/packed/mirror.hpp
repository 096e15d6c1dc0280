#pragma once

#include <optional>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab::packed {

/// The well-filled diagonals of a part, each stored once for both triangles: a strip above the main diagonal reads
/// values that a later strip reads again below it, by when they are still in cache.
class MirroredDiagonals {
 public:
  /// Keeps those on which `least_fill` of 8 rows have an entry. Throws Unsuitable if they are not symmetric.
  MirroredDiagonals(const CsrView& a, Range rows, int least_fill);

  /// Where the value of the part's first row on the diagonal column - row = `offset` is, if that is stored.
  std::optional<int32_t> start_of(int64_t offset) const;

  Buffer<double> values;

 private:
  std::vector<int64_t> distances_;  ///< from the main diagonal, ascending
  std::vector<int64_t> starts_;
};

}  // namespace spmvlab::packed
