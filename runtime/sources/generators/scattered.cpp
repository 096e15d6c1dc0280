// Patterns whose rows are drawn independently of each other: uniform, banded and R-MAT.
#include <algorithm>
#include <limits>

#include "kernels/core/range.hpp"
#include "runtime/sources/generators/graph.hpp"

namespace spmvlab {
namespace {

/// Draws until `list` holds `count` different columns, sorted, or the repeats have been redrawn `max_rounds` times.
template <class Draw>
void draw_distinct(int64_t count, int max_rounds, std::vector<int64_t>& list, Draw draw) {
  for (int round = 0; round <= max_rounds && std::ssize(list) < count; ++round) {
    const int64_t sorted = std::ssize(list);
    list.resize(count);
    std::generate(list.begin() + sorted, list.end(), std::ref(draw));
    std::sort(list.begin() + sorted, list.end());
    if (sorted > 0) {
      std::vector<int64_t> merged(count);
      std::merge(list.begin(), list.begin() + sorted, list.begin() + sorted, list.end(), merged.begin());
      std::ranges::copy(merged, list.begin());
    }
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
}

/// Chooses `count` columns of `window`, or all if it has no more, each set being equally likely.
void choose(int64_t count, Range window, RandomStream& random, std::vector<int64_t>& list) {
  if (count * 4 < window.size()) {
    draw_distinct(count, std::numeric_limits<int>::max(), list,
                  [&] { return window.begin + random.below(window.size()); });
    return;
  }
  // In a crowded window most draws would repeat, so decide on each column in turn.
  for (int64_t col = window.begin; col < window.end; ++col)
    if (random.below(window.end - col) < count - std::ssize(list)) list.push_back(col);
}

/// R-MAT picks one quadrant for each bit of an entry's position. Here the row's bits are given, which fixes its share
/// of the entries, and the odds of each bit of a column.
class Rmat {
 public:
  explicit Rmat(const Spec& spec)
      : size_(int64_t{1} << spec.integer("scale")),
        key_(seed_key(spec, SeedUse::kPattern)),
        shuffle_(size_, seed_key(spec, SeedUse::kShuffle)) {
    const int64_t scale = spec.integer("scale");
    for (int64_t ones = 0; ones <= scale; ++ones) {
      auto length = static_cast<double>(size_ * spec.integer("row"));
      for (int64_t bit = 0; bit < scale; ++bit) length *= bit < ones ? kC + kD : kA + kB;
      lengths_.push_back(static_cast<int64_t>(std::min(length, static_cast<double>(size_)) * kLengthUnit));
    }
  }

  int64_t size() const { return size_; }

  void operator()(int64_t vertex, std::vector<int64_t>& list) const {
    const uint64_t row = shuffle_.backward(vertex);
    RandomStream random(random_word(key_, row));
    const int64_t length = (lengths_[std::popcount(row)] + random.below(kLengthUnit)) / kLengthUnit;
    draw_distinct(length, kRedraws, list, [&] { return shuffle_.forward(column_bits(row, random) & (size_ - 1)); });
  }

 private:
  static constexpr double kA = 0.57, kB = 0.19, kC = 0.19, kD = 0.05;
  static constexpr int64_t kLengthUnit = int64_t{1} << 30;
  static constexpr int kOddsDigits = 10;
  static constexpr int kOddsAbove = static_cast<int>(kB / (kA + kB) * (1 << kOddsDigits));
  static constexpr int kOddsBelow = static_cast<int>(kD / (kC + kD) * (1 << kOddsDigits));
  static constexpr int kRedraws = 8;  // a nearly full row would wait for ever for its least likely columns

  /// Tosses the coins of all bits at once: in each bit position a random fraction is compared with that position's
  /// odds, one binary digit at a time, from the lowest.
  static uint64_t column_bits(uint64_t row, RandomStream& random) {
    uint64_t less = 0;
    uint64_t coins = 0;
    for (int digit = 0; digit < kOddsDigits; ++digit) {
      coins = digit % 2 == 0 ? random.word() : coins >> 32;
      const uint64_t odds = ((kOddsAbove >> digit & 1) ? ~row : 0) | ((kOddsBelow >> digit & 1) ? row : 0);
      less = (odds & (coins | less)) | (coins & less);
    }
    return less;
  }

  int64_t size_;
  uint64_t key_;
  Bijection shuffle_;
  std::vector<int64_t> lengths_;  ///< expected, by the number of ones in the row's index, times kLengthUnit
};

}  // namespace

Graph uniform_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  const int64_t length = std::min(spec.integer("row"), n);
  const uint64_t key = seed_key(spec, SeedUse::kPattern);
  return {n, static_cast<double>(length), [=](int64_t row, std::vector<int64_t>& list) {
            RandomStream random(random_word(key, row));
            choose(length, {0, n}, random, list);
          }};
}

Graph banded_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  const int64_t width = spec.integer("width");
  const int64_t band = std::min(2 * width + 1, n);
  const int64_t mean = std::min(spec.integer("row"), band);
  const int64_t spread = std::min(mean - 1, band - mean);  // as uneven as rows can be around that mean
  const uint64_t key = seed_key(spec, SeedUse::kPattern);
  return {n, static_cast<double>(mean), [=](int64_t row, std::vector<int64_t>& list) {
            RandomStream random(random_word(key, row));
            const int64_t length = mean - spread + random.below(2 * spread + 1);
            choose(length, {std::max<int64_t>(row - width, 0), std::min(row + width + 1, n)}, random, list);
          }};
}

Graph rmat_graph(const Spec& spec) {
  const Rmat rmat(spec);
  return {rmat.size(), static_cast<double>(std::min(spec.integer("row"), rmat.size())), rmat};
}

}  // namespace spmvlab
