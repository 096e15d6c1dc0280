#include "kernels/core/survey.hpp"

#include <algorithm>

namespace spmvlab {

int64_t longest_row(const CsrView& a, Range rows) {
  int64_t longest = 0;
  for (int64_t row = rows.begin; row < rows.end; ++row) longest = std::max(longest, a.length(row));
  return longest;
}

std::vector<int64_t> sample_rows(const CsrView& a) {
  constexpr int64_t kEntries = 8192;
  std::vector<int64_t> rows;
  if (a.nnz() == 0) return rows;
  const int64_t count = std::clamp<int64_t>(kEntries * a.rows / a.nnz(), 8, 256);
  for (int64_t k = 0; k < count; ++k) {
    const int64_t entry = a.start[even_share(a.rows, k, count).begin];
    const int64_t row = std::upper_bound(a.start, a.start + a.rows + 1, entry) - a.start - 1;
    if (row < a.rows && (rows.empty() || row > rows.back())) rows.push_back(row);
  }
  return rows;
}

int64_t diagonal_offset(const CsrView& a) {
  const std::vector<int64_t> sample = sample_rows(a);
  std::vector<int64_t> offsets;
  for (const int64_t row : sample)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) offsets.push_back(a.col[k] - row);
  std::ranges::sort(offsets);
  int64_t best = 0;
  // Among scattered entries, a few share a diagonal by chance.
  int64_t most = std::max(2 * std::ranges::count(offsets, 0), std::ssize(sample) / 8);
  for (auto run = offsets.begin(); run != offsets.end();) {
    const auto end = std::find_if(run, offsets.end(), [&](int64_t offset) { return offset != *run; });
    if (end - run > most) {
      most = end - run;
      best = *run;
    }
    run = end;
  }
  return best;
}

}  // namespace spmvlab
