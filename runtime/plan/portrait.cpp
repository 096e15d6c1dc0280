#include "runtime/plan/portrait.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <mutex>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kMostCells = 64;
constexpr int64_t kLongestExact = 64;

std::vector<int64_t> bucket_starts() {
  std::vector<int64_t> starts = {0};
  while (starts.back() <= kMaxDimension) {
    const auto last = static_cast<uint64_t>(starts.back());
    starts.push_back(static_cast<int64_t>(last + (last < kLongestExact ? 1 : std::bit_floor(last) / 4)));
  }
  return starts;
}

/// ⌊index · cells / size⌋ with no division. It is exact while size² is below 2^kShift.
class CellOf {
 public:
  CellOf(int64_t size, int cells) : scale_(size > 0 ? (static_cast<__uint128_t>(cells) << kShift) / size + 1 : 0) {}
  int64_t operator()(int64_t index) const {
    return static_cast<int64_t>(scale_ * static_cast<uint64_t>(index) >> kShift);
  }

 private:
  static constexpr int kShift = 96;
  __uint128_t scale_;
};

}  // namespace

void Portrait::trim() {
  const auto full = [](int64_t rows) { return rows > 0; };
  const int64_t first = std::ranges::find_if(rows_of_length, full) - rows_of_length.begin();
  const int64_t end = rows_of_length.rend() - std::find_if(rows_of_length.rbegin(), rows_of_length.rend(), full);
  for (std::vector<int64_t>* list : {&lengths, &rows_of_length})
    *list = first < end ? std::vector(list->begin() + first, list->begin() + end + 1) : std::vector<int64_t>();
}

Portrait portray(const Rows& rows, int64_t first_row, const Shape& shape) {
  Portrait all;
  all.grid_rows = static_cast<int>(std::min(shape.rows, kMostCells));
  all.grid_cols = static_cast<int>(std::min(shape.cols, kMostCells));
  all.cells.resize(static_cast<size_t>(all.grid_rows) * all.grid_cols);
  all.lengths = bucket_starts();
  all.rows_of_length.resize(all.lengths.size());

  const CellOf grid_row(shape.rows, all.grid_rows);
  const CellOf grid_col(shape.cols, all.grid_cols);
  const CsrView a = rows.csr.view();
  std::mutex adding;
  for_each_share(a.rows, [&](Range share) {
    std::vector<int64_t> cells(all.cells.size());
    std::vector<int64_t> rows_of_length(all.lengths.size());
    for (int64_t row = share.begin; row < share.end; ++row) {
      const int64_t length = a.length(row);
      ++rows_of_length[length <= kLongestExact
                           ? length
                           : std::ranges::upper_bound(all.lengths, length) - all.lengths.begin() - 1];
      int64_t* line = cells.data() + grid_row(first_row + row) * all.grid_cols;
      for (int64_t k = a.start[row], end = a.start[row + 1]; k < end; ++k) ++line[grid_col(rows.column(a.col[k]))];
    }
    const std::scoped_lock lock(adding);
    std::ranges::transform(all.cells, cells, all.cells.begin(), std::plus());
    std::ranges::transform(all.rows_of_length, rows_of_length, all.rows_of_length.begin(), std::plus());
  });
  return all;
}

}  // namespace spmvlab
