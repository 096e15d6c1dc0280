#pragma once

#include <array>

#include "kernels/core/arena.hpp"
#include "kernels/formats/packed/mirror.hpp"
#include "kernels/formats/packed/rows.hpp"

namespace spmvlab::packed {

/// The patterns and values of a part's strips.
struct StripStore {
  std::vector<Diagonal> patterns{{0, 0}};
  Buffer<double> values;
  StripLookahead lookahead;
};

/// Writes the strips of one window after another.
class StripWriter {
 public:
  /// A diagonal is worth a step in a strip where it has `least_fill` entries.
  StripWriter(const CsrView& a, Range part, int least_fill, bool mirror, bool from_memory, StripStore& store,
              Arena& control);

  /// Moves the entries that lie on good diagonals out of `rows`, and points `window` at them.
  void write(std::span<Row> rows, Window& window);
  /// Gives back the room that was not needed.
  void finish();

 private:
  struct Tally {
    int32_t offset = 0;
    int32_t count = 0;  ///< 0 if the place is free
    int32_t step = -1;
  };
  static constexpr int kLongestRow = 128;
  static constexpr int kTallies = 2 * kLanes * kLongestRow;

  Tally& tally(int32_t offset);
  void choose_diagonals(std::span<const Row> rows, int64_t first_row);
  Strip write_strip(std::span<Row> rows, int64_t first_row);
  uint32_t share_pattern(std::span<const Row> left);
  uint32_t share_values();

  int64_t cols_;
  int least_fill_;
  StripStore& store_;
  Arena& control_;
  std::optional<MirroredDiagonals> mirror_;
  Leftovers leftovers_;
  std::array<Tally, kTallies> tallies_;
  std::vector<Tally*> tallied_;
  std::vector<Diagonal> pattern_;
  std::vector<Strip> strips_;
  bool any_diagonals_ = false;
  int64_t used_values_ = 0;
  /// By hash, where the latest pattern and values with that hash are.
  std::vector<uint32_t> known_patterns_;
  std::vector<uint32_t> known_values_;
};

}  // namespace spmvlab::packed
