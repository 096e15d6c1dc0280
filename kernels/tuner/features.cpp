#include "kernels/tuner/features.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_set>
#include <vector>

#include "kernels/core/error.hpp"
#include "kernels/core/hash.hpp"
#include "kernels/core/structure.hpp"
#include "kernels/formats/bcsr/grid.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

/// Sample `s` of `count`, each from a stretch of its own, so that no period of the matrix can fool them all.
int64_t sampled_entry(const CsrView& a, int64_t s, int64_t count) {
  const Range stretch = even_share(a.nnz(), s, count);
  return std::min(stretch.begin + static_cast<int64_t>(random_word(count, s) % (stretch.size() + 1)), a.nnz() - 1);
}

int64_t row_of(const CsrView& a, int64_t entry) {
  return std::upper_bound(a.start, a.start + a.rows, entry) - a.start - 1;
}

std::span<const int32_t> columns_of(const CsrView& a, int64_t row) {
  return {a.col + a.start[row], a.col + a.start[row + 1]};
}

void sample_entries(const CsrView& a, Features& features) {
  const int64_t count = std::min<int64_t>(256, a.nnz() / 64 + 8);
  Dictionary values(static_cast<int>(count / 4));
  features.few_values = true;
  features.symmetric = a.rows == a.cols;
  double stored_on_diagonals = 0;
  for (int64_t s = 0; s < count; ++s) {
    const int64_t k = sampled_entry(a, s, count);
    const int64_t row = row_of(a, k);
    features.few_values = features.few_values && values.code(a.val[k]) >= 0;
    if (features.symmetric) {
      const int64_t mirror = find_entry(a, a.col[k], row);
      features.symmetric = mirror >= 0 && bits_of(a.val[mirror]) == bits_of(a.val[k]);
    }
    int fill = 0;
    for (int64_t i = row / kLanes * kLanes; i < (row / kLanes + 1) * kLanes; ++i)
      fill += find_entry(a, i, a.col[k] - row + i) >= 0;
    if (2 * fill >= kLanes) {
      features.on_diagonals += 1 / static_cast<double>(count);
      stored_on_diagonals += static_cast<double>(kLanes) / fill / static_cast<double>(count);
    }
    if (row > 0 && std::ranges::equal(columns_of(a, row), columns_of(a, row - 1)))
      features.in_like_rows += 1 / static_cast<double>(count);
  }
  if (stored_on_diagonals > 0) features.diagonal_fill = features.on_diagonals / stored_on_diagonals;
}

void sample_windows(const CsrView& a, Features& features) {
  constexpr int64_t kMostEntries = 1 << 15;
  const int64_t count = std::min<int64_t>(7, a.nnz() / kMostEntries);
  std::vector<bool> used;
  for (int64_t s = 0; s < count; ++s) {
    const int64_t first =
        std::max<int64_t>(row_of(a, sampled_entry(a, s, count)) - Features::kSampledWindowRows + 1, 0);
    const int64_t end = a.start[std::min(first + Features::kSampledWindowRows, a.rows)];
    const std::span columns(a.col + std::max(a.start[first], end - kMostEntries), a.col + end);
    const auto [least, greatest] = std::ranges::minmax(columns);
    used.assign((greatest - least) / kLanes + 1, false);
    double lines = 0;
    for (const int32_t column : columns) {
      lines += !used[(column - least) / kLanes];
      used[(column - least) / kLanes] = true;
    }
    features.window_columns += (greatest - least) / static_cast<double>(count);
    features.window_lines += lines / static_cast<double>(count);
    features.reloads += lines / static_cast<double>(columns.size() * count);
  }
}

/// Nearby rows use many lines of x, and share few of them.
bool scattered(const Features& features) { return features.window_lines > 2048 && features.reloads > 0.1; }

/// Grows a neighbourhood. In a mesh most of its edges stay inside it; in a random graph nearly all lead somewhere new.
bool grows_slowly(const CsrView& a, int64_t root) {
  constexpr size_t kEdges = 8000;
  std::vector<int32_t> queue{static_cast<int32_t>(root)};
  std::unordered_set<int32_t> seen{queue[0]};
  size_t edges = 0;
  for (size_t next = 0; next < queue.size() && edges < kEdges; ++next)
    for (const int32_t column : columns_of(a, queue[next]))
      if (edges++ < kEdges && seen.insert(column).second) queue.push_back(column);
  return 2 * queue.size() < std::min(edges, kEdges);
}

}  // namespace

Features::Features(const CsrView& a) {
  if (a.nnz() == 0) return;
  mean_row = static_cast<double>(a.nnz()) / static_cast<double>(a.rows);
  sample_entries(a, *this);
  sample_windows(a, *this);
  if (in_like_rows >= 0.3)
    if (const BlockGrid grid = detect_grid(a, 0); grid.size > 1) block_bytes = bytes_an_entry(a, grid);
  mesh_like = a.rows == a.cols && scattered(*this) && grows_slowly(a, row_of(a, a.nnz() / 2));
}

std::string Features::describe() const {
  const auto percent = [](double share) { return std::to_string(std::lround(100 * share)) + "%"; };
  std::vector<std::string> facts{std::to_string(std::lround(mean_row)) + " entries a row"};
  if (symmetric) facts.emplace_back("symmetric");
  if (few_values) facts.emplace_back("few distinct values");
  if (on_diagonals >= 0.5) facts.push_back(percent(on_diagonals) + " on diagonals");
  if (in_like_rows >= 0.2) facts.emplace_back("rows that share their columns");
  if (scattered(*this)) facts.emplace_back(mesh_like ? "a badly numbered mesh" : "scattered columns");
  return join(facts, ", ");
}

}  // namespace spmvlab
