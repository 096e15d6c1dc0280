// The independent check of a dense product, in O(n^2): C v against A (B v), in extended precision, for two vectors.
//
// Every entry of v is at least 1/2 in size, so every entry of C counts. A right C is within inner 2^-53 |A| |B| of A B
// in any order of summation; row i of C v is allowed twice what follows from that, and the check's own rounding.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "runtime/algorithms/tile.hpp"

namespace spmvlab {

/// All members are collective.
class GemmCheck {
 public:
  using Entries = std::function<double(int64_t row, int64_t col)>;

  /// From A as it was loaded and from B's formula, so that a fault in dealing them out shows too.
  GemmCheck(const Communicator& world, const RowBlock& a, const Entries& b, int64_t b_cols);

  /// Describes the first row of C that is wrong.
  std::optional<std::string> first_mismatch(const Tile& c) const;

 private:
  using Sums = std::vector<long double>;

  /// For one vector v, and this rank's rows of A.
  struct Expected {
    Sums values, tolerances;
    Sums sizes;  ///< |A| |B| |v|
  };

  const Communicator& world_;
  Range own_rows_;
  std::array<Expected, 2> expected_;
};

}  // namespace spmvlab
