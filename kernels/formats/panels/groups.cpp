#include "kernels/formats/panels/groups.hpp"

#include <algorithm>

#include "kernels/core/breadth_first.hpp"
#include "kernels/core/hash.hpp"

namespace spmvlab::panels {
namespace {

constexpr int64_t kWindowEntries = 1 << 14;

/// In a grid that is numbered plane by plane, the farthest entries lie about one plane from the diagonal.
int64_t plane_rows(const CsrView& a) {
  constexpr int64_t kSamples = 256;
  std::vector<int64_t> distances{0};
  for (int64_t s = 0; s < kSamples && a.rows > 0; ++s) {
    const auto row = static_cast<int64_t>(random_word(0, s) % a.rows);
    for (int64_t k = a.start[row]; k < std::min(a.start[row + 1], a.start[row] + kSamples); ++k)
      distances.push_back(std::abs(a.col[k] - row));
  }
  std::ranges::sort(distances);
  const auto far = std::ranges::lower_bound(distances, distances[distances.size() * 19 / 20] / 2);
  return far[(distances.end() - far) / 2];
}

/// How many of `rows`, from the first, follow each other with columns that grow by `shift`.
int32_t like_rows(const CsrView& a, std::span<const int32_t> rows, int32_t shift) {
  const auto columns = [&](int64_t row) { return std::span(a.col + a.start[row], a.col + a.start[row + 1]); };
  int32_t count = 1;
  while (count < std::min<int64_t>(kMostGroupRows, std::ssize(rows)) && rows[count] == rows[0] + count &&
         a.length(rows[0]) > 0 &&
         std::ranges::equal(columns(rows[count - 1]), columns(rows[count]),
                            [&](int32_t i, int32_t j) { return i + shift == j; }))
    ++count;
  return count;
}

}  // namespace

Buffer<int32_t> pencil_order(const CsrView& a, int64_t width) {
  const int64_t plane = width > 0 ? std::max(plane_rows(a), width) : a.rows;
  const int64_t pencils = width > 0 ? ceil_div(plane, width) : 1;
  Buffer<int32_t> order(a.rows);
  int32_t* next = order.data();
  for (int64_t pencil = 0; pencil < pencils; ++pencil) {
    const Range share = even_share(plane, pencil, pencils);
    for (int64_t first = 0; first < a.rows; first += plane)
      for (int64_t row = first + share.begin; row < std::min(first + share.end, a.rows); ++row)
        *next++ = static_cast<int32_t>(row);
  }
  return order;
}

std::vector<Group> take_window(const CsrView& a, std::span<const int32_t> rows, size_t& next, bool shifts) {
  std::vector<Group> groups;
  const size_t end = std::min(next + kWindowRows, rows.size());
  for (int64_t entries = 0; next < end && entries < kWindowEntries; next += groups.back().rows) {
    const auto left = rows.subspan(next);
    prefetch_rows(a, left.data(), std::ssize(left), true);
    const bool shifted = shifts && like_rows(a, left, 1) == kMostGroupRows;
    groups.push_back(
        {left[0], shifted ? kMostGroupRows : like_rows(a, left, 0), static_cast<int32_t>(a.length(left[0])), shifted});
    entries += a.length(left[0]) * groups.back().rows;
  }
  return groups;
}

std::vector<std::span<const Group>> sort_into_sections(std::vector<Group>& groups, bool by_length) {
  const auto kind = [](const Group& group) { return group.shifted ? 0 : group.rows; };
  std::ranges::stable_sort(groups, {}, kind);
  std::vector<std::span<const Group>> sections;
  for (auto first = groups.begin(); first != groups.end();) {
    const auto end = std::find_if(first, groups.end(), [&](const Group& group) { return kind(group) != kind(*first); });
    // Sorting spares mispredicted loops, and costs the order in which Y is written.
    int64_t changes = 0;
    for (auto group = first + 1; group != end; ++group) changes += group->length != group[-1].length;
    if (by_length && 6 * changes > end - first) std::ranges::stable_sort(first, end, {}, &Group::length);
    sections.emplace_back(first, end);
    first = end;
  }
  return sections;
}

bool mostly_consecutive(std::span<const Group> groups) {
  size_t jumps = 1;
  for (size_t g = 1; g < groups.size(); ++g) jumps += groups[g].row != groups[g - 1].row + groups[g - 1].rows;
  return 16 * jumps <= groups.size() * groups[0].rows;
}

}  // namespace spmvlab::panels
