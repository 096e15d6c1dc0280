#include "kernels/formats/panels/groups.hpp"

#include <algorithm>

#include "kernels/core/breadth_first.hpp"

namespace spmvlab::panels {
namespace {

constexpr int64_t kWindowEntries = 1 << 14;
/// What so many rows use of a wide X still fits the first-level cache.
constexpr int64_t kNearRows = 32;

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

/// Of rows that are sorted by length. Loops are then mispredicted less often than with a few rows left after each run.
void put_batches_first(std::span<Group> rows) {
  std::vector<Group> left_over;
  auto kept = rows.begin();
  for (auto row = rows.begin(); row != rows.end();) {
    if (rows.end() - row >= kBatchRows && row[kBatchRows - 1].length == row->length) {
      for (int r = 0; r < kBatchRows; ++r) *kept++ = *row++;
    } else {
      left_over.push_back(*row++);
    }
  }
  std::ranges::copy(left_over, kept);
}

}  // namespace

std::vector<Group> take_window(const CsrView& a, std::span<const int32_t> rows, size_t& next, size_t most,
                               bool shifts) {
  std::vector<Group> groups;
  const size_t end = std::min(next + most, rows.size());
  for (int64_t entries = 0; next < end && entries < kWindowEntries; next += groups.back().rows) {
    const auto left = rows.subspan(next);
    prefetch_rows(a, left.data(), std::ssize(left), true);
    // From an even row, a group with four vectors writes whole lines.
    const bool shifted = shifts && left[0] % 2 == 0 && like_rows(a, left, 1) == kMostGroupRows;
    groups.push_back(
        {left[0], shifted ? kMostGroupRows : like_rows(a, left, 0), static_cast<int32_t>(a.length(left[0])), shifted});
    entries += a.length(left[0]) * groups.back().rows;
  }
  return groups;
}

std::vector<std::span<const Group>> sort_into_sections(std::vector<Group>& groups, Sorting sorting) {
  const auto kind = [](const Group& group) { return group.shifted ? 0 : group.rows; };
  std::ranges::stable_sort(groups, {}, kind);
  std::vector<std::span<const Group>> sections;
  for (auto first = groups.begin(); first != groups.end();) {
    const auto end = std::find_if(first, groups.end(), [&](const Group& group) { return kind(group) != kind(*first); });
    // Sorting spares mispredicted loops, and costs the order in which Y is written.
    int64_t changes = 0;
    for (auto group = first + 1; group != end; ++group) changes += group->length != group[-1].length;
    if ((sorting == Sorting::window || (sorting == Sorting::near && kind(*first) == 1)) && 6 * changes > end - first) {
      const int64_t together = sorting == Sorting::near ? kNearRows : end - first;
      for (auto from = first; from != end;)
        from = std::ranges::stable_sort(from, from + std::min(together, end - from), {}, &Group::length);
      if (sorting == Sorting::window && kind(*first) == 1) put_batches_first({first, end});
    }
    sections.emplace_back(first, end);
    first = end;
  }
  return sections;
}

void interleave(std::span<const Group> rows, std::vector<int32_t>& columns, std::vector<double>& values) {
  const std::vector<int32_t> old_columns = columns;
  const std::vector<double> old_values = values;
  for (int64_t from = 0; !rows.empty();) {
    Run run{0, rows[0].length};
    while (run.groups < std::ssize(rows) && rows[run.groups].length == run.length) ++run.groups;
    rows = rows.subspan(run.groups);
    for (int64_t g = 0, first = from; g < run.groups; ++g) {
      for (int64_t k = 0; k < run.length; ++k, ++from) {
        const int64_t to = first + place_in_run(run, 1, g, k);
        columns[to] = old_columns[from];
        values[to] = old_values[from];
      }
    }
  }
}

std::vector<Run> fold_into_runs(std::span<const Group> groups, std::vector<int32_t>& columns,
                                std::vector<uint8_t>& codes) {
  std::vector<Run> runs;
  int64_t kept = 0;
  for (int64_t at = 0; const auto [row, rows, length, shifted] : groups) {
    const auto repeats = [&](const auto& all) {
      return all.empty() || std::equal(all.begin() + kept - length, all.begin() + kept, all.begin() + at);
    };
    const bool joins =
        !runs.empty() && runs.back().length == length && (!shifted || (repeats(columns) && repeats(codes)));
    if (!joins) runs.push_back({0, length});
    ++runs.back().groups;
    if (!shifted || !joins) {
      if (kept < at) std::copy_n(columns.begin() + at, length, columns.begin() + kept);
      if (kept < at && !codes.empty()) std::copy_n(codes.begin() + at, length, codes.begin() + kept);
      kept += length;
    }
    at += length;
  }
  columns.resize(kept);
  if (!codes.empty()) codes.resize(kept);
  return runs;
}

bool fold_into_blocks(std::span<const Group> groups, std::vector<int32_t>& columns) {
  const int32_t size = groups[0].rows;
  if (size == 1 || std::ranges::any_of(groups, [&](const Group& group) { return group.length % size != 0; }))
    return false;
  for (size_t k = 0; k < columns.size(); k += size)
    if (columns[k + size - 1] != columns[k] + size - 1) return false;
  for (size_t k = 0; k < columns.size() / size; ++k) columns[k] = columns[k * size];
  columns.resize(columns.size() / size);
  return true;
}

bool mostly_consecutive(std::span<const std::span<const Group>> sections) {
  int64_t jumps = 0;
  int64_t rows = 0;
  for (int32_t next = -1; const std::span<const Group> groups : sections) {
    for (const Group& group : groups) {
      jumps += group.row != next;
      next = group.row + group.rows;
      rows += group.rows;
    }
  }
  return 8 * jumps <= rows;
}

}  // namespace spmvlab::panels
