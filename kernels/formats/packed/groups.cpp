#include "kernels/formats/packed/groups.hpp"

#include <algorithm>
#include <iterator>

namespace spmvlab::packed {
namespace {

/// The size of the union; once that is known to be over `limit`, any such number.
int64_t union_size(std::span<const int32_t> a, std::span<const int32_t> b, int64_t limit) {
  if (std::ranges::equal(a, b)) return std::ssize(a);
  if (a.size() < b.size()) std::swap(a, b);
  int64_t size = std::ssize(a);
  size_t i = 0;
  size_t j = 0;
  while (i < a.size() && j < b.size() && size <= limit) {
    const int32_t left = a[i];
    const int32_t right = b[j];
    size += right < left;
    i += left <= right;
    j += right <= left;
  }
  return size + static_cast<int64_t>(b.size() - j);
}

}  // namespace

std::vector<Group>& Grouper::group(std::span<const Row> rows, int most_rows, const Costs& costs) {
  groups_.clear();
  unions_.clear();
  for (int32_t row = 0; row < std::ssize(rows); ++row)
    if (rows[row].length > 0) groups_.push_back({row, 1, rows[row].columns()});
  if (most_rows == 1) return groups_;
  // Rows that are nearly the same go first, or a group would take a row from the better group that follows it.
  Costs strict = costs;
  strict.x[0] = std::min(costs.x[0], costs.vector / 4);
  join_neighbours(most_rows, strict);
  if (costs.x[0] > 1.5 * strict.x[0]) join_neighbours(most_rows, costs);
  return groups_;
}

void Grouper::join_neighbours(int most_rows, const Costs& costs) {
  size_t kept = 0;
  for (const Group next : groups_) {
    if (kept > 0) {
      Group& last = groups_[kept - 1];
      const int rows = last.rows + next.rows;
      if (rows <= most_rows && next.first_row == last.first_row + last.rows) {
        const double apart = static_cast<double>(last.length()) * costs.step(last.rows) +
                             static_cast<double>(next.length()) * costs.step(next.rows);
        // A twentieth is kept in hand, because slices of many sizes of group pad more than slices of one.
        const auto limit = static_cast<int64_t>(0.95 * apart / costs.step(rows));
        if (const int64_t size = union_size(last.columns, next.columns, limit); size <= limit) {
          if (size == next.length()) last.columns = next.columns;
          if (size > last.length()) {
            std::vector<int32_t>& joined = unions_.emplace_back(size);
            std::ranges::set_union(last.columns, next.columns, joined.begin());
            last.columns = joined;
          }
          last.rows = rows;
          continue;
        }
      }
    }
    groups_[kept++] = next;
  }
  groups_.resize(kept);
}

}  // namespace spmvlab::packed
