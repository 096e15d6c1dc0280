#include "tests/support/matrices.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/core/reference.hpp"

namespace spmvlab::test {
namespace {

class Dice {
 public:
  explicit Dice(std::mt19937_64& random) : random_(random) {}
  int64_t below(int64_t limit) { return static_cast<int64_t>(random_() % std::max<int64_t>(limit, 1)); }
  bool one_in(int64_t chances) { return below(chances) == 0; }
  int64_t pick(const std::vector<int64_t>& choices) { return choices[below(std::ssize(choices))]; }

 private:
  std::mt19937_64& random_;
};

std::vector<Entry> random_pattern(int64_t rows, int64_t cols, Dice& dice) {
  std::vector<Entry> entries;
  const auto add = [&](int64_t row, int64_t col) {
    if (row < rows && col >= 0 && col < cols) entries.push_back({row, col, 0});
  };
  for (int64_t diagonals = dice.pick({0, 0, 1, 4, 9}); diagonals > 0; --diagonals) {
    const int64_t offset = dice.one_in(2) ? dice.below(7) - 3 : dice.below(cols) - rows / 2;
    const int64_t holes = dice.pick({3, 13, 100000});
    for (int64_t row = 0; row < rows; ++row)
      if (row % holes != 1) add(row, row + offset);
  }
  const int64_t reach = dice.pick({20, 300, 2 * cols});
  for (int64_t k = std::min<int64_t>(rows * dice.pick({0, 0, 1, 2, 7}) / 2, 6000); k > 0; --k) {
    const int64_t row = dice.below(rows);
    add(row, row + dice.below(reach) - reach / 2);
  }
  for (int64_t long_rows = dice.pick({0, 0, 0, 1, 3}); long_rows > 0; --long_rows) {
    const int64_t row = dice.below(rows);
    const int64_t stride = dice.pick({1, 1, 3, 97});
    for (int64_t k = dice.below(1500), col = dice.below(cols); k > 0; --k, col += stride) add(row, col);
  }
  return entries;
}

void assign_values(Csr& a, bool symmetric, Dice& dice) {
  const int64_t distinct = dice.pick({1, 2, 12, 200, 3000, 0, 0, 0});
  const int64_t style = dice.below(4);
  const int64_t seed = dice.below(1000);
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      const int64_t col = a.col[k];
      const int64_t place = symmetric ? std::min(row, col) * a.cols + std::max(row, col) : row * a.cols + col;
      const int64_t key = distinct == 0 ? place : (style == 0 ? std::abs(row - col) : place) % distinct;
      const double value = test_value(key, seed);
      a.val[k] = style == 1 ? static_cast<float>(value) : value;
      if (style == 2 && key % 11 == 1) a.val[k] *= 0;
      if (style == 2 && key % 11 == 2) a.val[k] *= 1e-9 * static_cast<double>(key % 9973);
    }
  }
}

}  // namespace

Csr matrix_of(int64_t rows, int64_t cols, const std::vector<Entry>& entries) {
  Csr a(rows, cols, std::ssize(entries));
  std::ranges::fill(a.start, 0);
  for (const Entry& entry : entries) ++a.start[entry.row + 1];
  std::partial_sum(a.start.begin(), a.start.end(), a.start.begin());
  std::vector<int64_t> next(a.start.begin(), a.start.end());
  for (const Entry& entry : entries) {
    a.col[next[entry.row]] = static_cast<int32_t>(entry.col);
    a.val[next[entry.row]++] = entry.value;
  }
  sort_and_merge(a);
  return a;
}

Csr random_matrix(std::mt19937_64& random) {
  Dice dice(random);
  const bool symmetric = dice.one_in(3);
  const int64_t block = dice.pick({1, 1, 1, 1, 2, 3, 4, 5, 6, 7});
  const int64_t rows = dice.below(dice.pick({3, 20, 200, 1200}) / block + 1);
  const int64_t cols = symmetric || dice.one_in(2) ? rows : dice.below(dice.pick({3, 200, 200000}));

  std::vector<Entry> entries;
  for (const Entry& node : random_pattern(rows, cols, dice)) {
    for (int64_t k = 0; k < block * block; ++k) {
      entries.push_back({node.row * block + k / block, node.col * block + k % block, 0});
      if (symmetric) entries.push_back({entries.back().col, entries.back().row, 0});
    }
  }
  // A flaw or two, so that almost regular is not taken for regular.
  for (int64_t flaws = symmetric ? dice.pick({0, 0, 0, 1}) : dice.pick({0, 5}); flaws > 0 && !entries.empty(); --flaws)
    entries.erase(entries.begin() + dice.below(std::ssize(entries)));

  Csr a = matrix_of(rows * block, cols * block, entries);
  assign_values(a, symmetric, dice);
  if (a.nnz() > 0 && dice.one_in(8)) a.val[dice.below(a.nnz())] = 0.3;
  return a;
}

}  // namespace spmvlab::test
