#pragma once

#include <span>
#include <vector>

#include "kernels/core/arena.hpp"
#include "kernels/formats/panels/layout.hpp"

namespace spmvlab::panels {

/// Finds the rows of X that a window is the first in a while to use, and has the window before it prefetch them.
class Announcer {
 public:
  explicit Announcer(bool bundles);

  void note_use(int32_t column);
  /// Spreads what was noted evenly over the sections `before`, and starts the next window.
  void announce(std::span<Section> before, Arena& indices);

 private:
  struct LastUse {
    int32_t unit = -1;
    int32_t window = 0;
  };

  int unit_shift_;  ///< a unit is a row of X, or a bundle of them
  int32_t window_ = 0;
  std::vector<LastUse> recent_;
  std::vector<int32_t> wanted_;
};

}  // namespace spmvlab::panels
