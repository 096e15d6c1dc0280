#include "kernels/formats/packed/mirror.hpp"

#include <algorithm>
#include <bit>

#include "kernels/core/error.hpp"
#include "kernels/core/hash.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab::packed {
namespace {

constexpr int64_t kRowsTogether = int64_t{kStripsTogether} * kLanes;
/// What can be expected to stay in any second-level cache, beside other things.
constexpr int64_t kCachedValues = 16 << 10;

/// Longer blocks have fewer copies, but the cache must hold three of them.
int block_shift(int64_t diagonals) { return diagonals << 10 <= kCachedValues ? 10 : 9; }

std::vector<int64_t> frequent_distances(const CsrView& a, Range rows, int least_fill) {
  constexpr int64_t kLongestSampledRow = 256;
  const int64_t samples = std::min<int64_t>(rows.size(), 512);
  std::vector<int64_t> seen;
  for (int64_t s = 0; s < samples; ++s) {
    const Range stratum = even_share(rows.size(), s, samples);
    const int64_t row = rows.begin + stratum.begin + static_cast<int64_t>(random_word(0, s) % stratum.size());
    for (int64_t k = a.start[row]; k < a.start[row + 1] && a.length(row) <= kLongestSampledRow; ++k)
      seen.insert(seen.end(), a.col[k] == row ? 2 : 1, std::abs(a.col[k] - row));
  }
  std::ranges::sort(seen);
  std::vector<int64_t> distances;
  for (auto first = seen.begin(); first != seen.end() && *first <= rows.size() / 2;) {
    const auto last = std::upper_bound(first, seen.end(), *first);
    if ((last - first) * kLanes >= 2 * samples * least_fill) distances.push_back(*first);
    first = last;
  }
  return distances;
}

}  // namespace

MirroredDiagonals::MirroredDiagonals(const CsrView& a, Range rows, int least_fill, bool from_memory)
    : distances_(frequent_distances(a, rows, least_fill)),
      origin_(rows.begin - round_up(distances_.empty() ? 0 : distances_.back(), kRowsTogether)),
      block_shift_(from_memory ? block_shift(std::ssize(distances_)) : 40),
      // Each starts on another line of a page than the one before, or all would compete for one cache set.
      pitch_(from_memory ? (1 << block_shift_) + kRowsTogether : round_up(rows.end - origin_, 512) + 5 * kLanes) {
  const int64_t block = std::ssize(distances_) * pitch_;
  const int64_t size = (((rows.end - origin_) >> block_shift_) + 1) * block;
  if (size > kMaxDimension) throw Unsuitable("one thread's diagonals would hold 2^31 or more values");
  values = Buffer<double>(size, kPadding);
  fill(a, rows);
  for (int64_t next = block; next < size; next += pitch_)
    std::copy_n(&values[next], kRowsTogether, &values[next - block + pitch_ - kRowsTogether]);
}

void MirroredDiagonals::fill(const CsrView& a, Range rows) {
  struct Line {
    int64_t offset;
    int64_t diagonal;
  };
  std::vector<Line> lines;
  for (int64_t diagonal = 0; const int64_t distance : distances_) {
    if (distance > 0) lines.insert(lines.begin(), {-distance, diagonal});
    lines.push_back({distance, diagonal++});
  }
  lines.push_back({INT64_MAX, 0});

  int64_t unmatched = 0;
  bool equal = true;
  for (int64_t row = rows.begin; row < rows.end && equal; ++row) {
    const Line* line = lines.data();
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      while (line->offset < a.col[k] - row) ++line;
      if (line->offset != a.col[k] - row) continue;
      double& cell = values[place(line->diagonal, std::min<int64_t>(row, a.col[k]))];
      const bool has_mirror = line->offset != 0 && rows.contains(a.col[k]);
      if (has_mirror && line->offset < 0) {
        equal = equal && bits_of(cell) == bits_of(stored_value(a.val[k]));
        --unmatched;
      } else {
        cell = stored_value(a.val[k]);
        unmatched += has_mirror;
      }
    }
  }
  if (!equal || unmatched != 0) throw Unsuitable("the matrix is not symmetric");
}

std::optional<int32_t> MirroredDiagonals::start_of(int64_t row, int64_t offset) const {
  const auto found = std::ranges::lower_bound(distances_, std::abs(offset));
  if (found == distances_.end() || *found != std::abs(offset)) return std::nullopt;
  const int64_t first = row - (row - origin_) % kRowsTogether;  // so that strips that go together have one pattern
  return place(found - distances_.begin(), first + std::min<int64_t>(offset, 0)) - place(0, first);
}

Range MirroredDiagonals::ahead_of(Range rows) const {
  const int64_t block = std::ssize(distances_) * pitch_;
  const auto reached = [&](int64_t row) { return block + ((row - origin_) * block >> block_shift_); };
  return {reached(rows.begin), reached(rows.end)};
}

std::optional<int64_t> MirroredDiagonals::far_distance() const {
  constexpr int64_t kLeastFar = 3;
  if (std::ssize(distances_) < kLeastFar) return std::nullopt;
  const auto first = std::ranges::upper_bound(distances_, distances_.back() * 3 / 4);
  if (distances_.end() - first < kLeastFar || *first * std::ssize(distances_) < 2 * kCachedValues) return std::nullopt;
  return *first;
}

}  // namespace spmvlab::packed
