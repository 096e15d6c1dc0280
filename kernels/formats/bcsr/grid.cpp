#include "kernels/formats/bcsr/grid.hpp"

#include <limits>

#include "kernels/core/structure.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

bool same_columns(const CsrView& a, int64_t row, int64_t other) {
  return std::equal(a.col + a.start[row], a.col + a.start[row + 1], a.col + a.start[other], a.col + a.start[other + 1]);
}

/// The grid on which a block would start at the first row after `row` with other columns, and at the last run of
/// consecutive columns in `row`.
BlockGrid grid_through(const CsrView& a, int size, int64_t row) {
  int64_t top = row + 1;
  while (top < std::min(a.rows, row + size) && same_columns(a, row, top)) ++top;
  int64_t k = a.start[row + 1] - 1;
  while (k > a.start[row] && a.col[k - 1] + 1 == a.col[k]) --k;
  return {size, round_up(top, size) - top, round_up(a.col[k], size) - a.col[k]};
}

double bytes_an_entry(const CsrView& a, const BlockGrid& grid, const std::vector<int64_t>& sample) {
  double bytes = 0;
  int64_t entries = 0;
  for (int64_t done = 0; const int64_t row : sample) {
    if (row < done) continue;
    const int64_t top = grid.top_of(row);
    done = std::min(top + grid.size, a.rows);
    bytes += grid.bytes(count_blocks(a, grid, {row, row + 1}), 1);
    entries += a.start[done] - a.start[std::max<int64_t>(top, 0)];
  }
  return bytes / static_cast<double>(entries);
}

}  // namespace

Buffer<double> padded_blocks(int64_t blocks, int64_t size) {
  Buffer<double> val(blocks * size * size + kLargestBlock, kPadding);
  val.truncate(val.size() - kLargestBlock);
  return val;
}

void list_block(const double* val, int64_t size, int64_t top, int64_t left, const EntryVisitor& visit) {
  for (int64_t k = 0; k < size * size; ++k)
    if (bits_of(val[k]) != bits_of(kPadding)) visit(top + k % size, left + k / size, val[k]);
}

int64_t count_blocks(const CsrView& a, const BlockGrid& grid, Range rows) {
  if (grid.size == 1 || rows.size() == 0) return a.start[rows.end] - a.start[rows.begin];
  int64_t blocks = 0;
  for (int64_t top = grid.top_of(rows.begin); top < rows.end; top += grid.size)
    for_each_block(a, grid, top, [&](int64_t) { ++blocks; }, [](int, int64_t) {});
  return blocks;
}

double bytes_an_entry(const CsrView& a, const BlockGrid& grid) { return bytes_an_entry(a, grid, sample_rows(a)); }

BlockGrid detect_grid(const CsrView& a, int size) {
  const std::vector<int64_t> sample = sample_rows(a);
  const int smallest = std::max(size, 1);
  BlockGrid best{smallest};
  if (sample.empty()) return best;
  double fewest = std::numeric_limits<double>::infinity();
  for (int tried = smallest; tried <= (size > 0 ? size : kLargestBlock); ++tried) {
    for (const BlockGrid& grid : {BlockGrid{tried}, grid_through(a, tried, sample[sample.size() / 2])}) {
      if (const double bytes = bytes_an_entry(a, grid, sample); bytes < fewest) {
        fewest = bytes;
        best = grid;
      }
    }
  }
  return best;
}

}  // namespace spmvlab
