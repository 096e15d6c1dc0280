#pragma once

#include <array>

#include "kernels/core/arena.hpp"
#include "kernels/formats/packed/mirror.hpp"
#include "kernels/formats/packed/rows.hpp"

namespace spmvlab::packed {

/// The patterns and values of a part's strips.
struct StripStore {
  explicit StripStore(int64_t rows) : early(rows) {}

  std::vector<Diagonal> patterns{{0, 0}};
  Buffer<double> values;
  Arena early;  ///< the strips of early windows
};

struct StripOptions {
  int least_fill;  ///< a diagonal is worth a step in a strip where it has this many entries
  bool mirror;
  bool from_memory;
  int64_t window_rows;
};

/// Writes the strips of one window after another.
class StripWriter {
 public:
  StripWriter(const CsrView& a, Range part, const StripOptions& options, StripStore& store, Arena& control);

  /// Moves the entries that lie on good diagonals out of `rows`, and points `window` at them.
  ///
  /// Far diagonals below the main one are best multiplied while their mirrors are in cache. If it returns a window,
  /// that has them, sets y, and must run `lead()` rows before its turn; `window` then adds to y.
  std::optional<Window> write(std::span<Row> rows, Window& window);
  int64_t lead() const { return far_ / options_.window_rows * options_.window_rows; }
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
  void count(int32_t offset);
  void count_absent_diagonals();
  void choose_diagonals(std::span<const Row> rows, int64_t first_row);
  void write_strip(std::span<Row> rows, int64_t first_row);
  uint32_t share_pattern(std::span<const Diagonal> pattern, bool has_slices);
  uint32_t share_values();
  int64_t steps_of(std::span<const Strip> strips) const;
  Window early_window(const Window& window, int64_t steps, int64_t begun);
  StripLookahead lookahead(Range values, int64_t steps) const;

  int64_t cols_;
  Range part_;
  StripOptions options_;
  StripStore& store_;
  Arena& control_;
  std::optional<MirroredDiagonals> mirror_;
  int64_t far_ = 0;  ///< the least distance of a far diagonal, if there are any
  Leftovers leftovers_;
  std::array<Tally, kTallies> tallies_;
  std::vector<Tally*> tallied_;
  std::vector<Diagonal> pattern_;
  std::vector<Strip> strips_;
  std::vector<Strip> early_strips_;
  int64_t used_values_ = 0;
  /// By hash, where the latest pattern and values with that hash are.
  std::vector<uint32_t> known_patterns_;
  std::vector<uint32_t> known_values_;
};

}  // namespace spmvlab::packed
