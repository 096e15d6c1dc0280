#include "kernels/formats/packed/slice_plan.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

namespace spmvlab::packed {
namespace {

constexpr int64_t kMostSteps = UINT16_MAX;
constexpr int64_t kNearColumns = UINT16_MAX + 1;
/// This much of x stays in the first-level cache while the long rows of a window take turns on it.
constexpr int64_t kCachedColumns = 2048;
constexpr int64_t kLeastPieceEntries = 128;

}  // namespace

SlicePlanner::WideChoice SlicePlanner::choose_wide(std::span<const int32_t> columns, int rows) const {
  const int64_t reach = columns.back() - columns.front();
  const int64_t steps = ceil_div(std::ssize(columns), kLanes);
  const double ending = rows * costs_.wide_row;
  const WideChoice gathered{reach < kNearColumns ? Indexing::near : Indexing::far, steps,
                            static_cast<double>(steps) * costs_.step(rows) + ending};
  if (cols_ < kLanes || reach >= kNearColumns || std::ssize(columns) < kLanes) return gathered;
  int64_t runs = 0;
  for_each_run(columns, cols_, [&](int32_t) { ++runs; });
  const double cost = static_cast<double>(runs) * (costs_.run_x + rows * costs_.vector) + ending;
  return cost < gathered.cost ? WideChoice{Indexing::run, runs, cost} : gathered;
}

/// By size of group and then longest first, keeping neighbours together. Those that are cheapest as runs are set aside.
void SlicePlanner::sort_groups(const std::vector<Group>& groups) {
  constexpr int kCounted = 128;
  const auto bucket = [](const Group& g) {
    return g.rows * kCounted - 1 - std::min<int64_t>(g.length(), kCounted - 1);
  };
  std::array<int32_t, kMostGroupRows * kCounted + 1> next{};
  std::vector<bool> aside(groups.size());
  runny_.clear();
  for (size_t i = 0; i < groups.size(); ++i) {
    const Group& group = groups[i];
    const double in_lanes = static_cast<double>(group.length()) * costs_.step(group.rows) / kLanes;
    aside[i] = group.length() > kMostSteps ||
               (group.length() >= 2 * kLanes && choose_wide(group.columns, group.rows).cost < in_lanes);
    if (aside[i]) runny_.push_back(group);
    if (!aside[i]) ++next[bucket(group) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  sorted_.resize(next.back());
  for (size_t i = 0; i < groups.size(); ++i)
    if (!aside[i]) sorted_[next[bucket(groups[i])]++] = groups[i];
  // Among equals, those with nearby columns share a slice, and so lines of x.
  const auto key = [](const Group& g) { return std::tuple(-g.length(), g.columns.back(), g.first_row); };
  for (int32_t begin = 0; const int32_t end : next) {
    const auto alike = std::span(sorted_).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(alike, {}, key)) std::ranges::sort(alike, {}, key);
    begin = end;
  }
}

/// A slice is padded to its longest group, so one that stands out is cheaper wide. Finds the cheapest cut.
void SlicePlanner::plan_size(std::span<const Group> groups) {
  const size_t count = groups.size();
  const int rows = groups[0].rows;
  const auto as_lanes = [&](size_t i) {
    return static_cast<double>(groups[i].length()) * costs_.step(rows) + least_cost_[i + kLanes];
  };
  least_cost_.assign(count + kLanes, 0);
  for (size_t i = count; i-- > 0;) {
    const double as_wide = static_cast<double>(ceil_div(groups[i].length(), kLanes)) * costs_.step(rows) +
                           rows * costs_.wide_row + least_cost_[i + 1];
    least_cost_[i] = std::min(as_lanes(i), as_wide);
  }
  for (size_t i = 0; i < count;) {
    if (as_lanes(i) <= least_cost_[i] + costs_.vector / 16) {
      add_lanes(groups.subspan(i, std::min<size_t>(kLanes, count - i)));
      i += kLanes;
    } else {
      add_wide(groups[i++]);
    }
  }
}

void SlicePlanner::add_lanes(std::span<const Group> groups) {
  int32_t least = INT32_MAX;
  int32_t greatest = 0;
  for (const Group& group : groups) {
    least = std::min(least, group.columns.front());
    greatest = std::max(greatest, group.columns.back());
  }
  const Indexing indexing = greatest - least < kNearColumns ? Indexing::near : Indexing::far;
  slices.push_back({{static_cast<uint8_t>(groups[0].rows), indexing, false},
                    {least, static_cast<uint16_t>(groups[0].length()), 0},
                    groups});
}

void SlicePlanner::add_wide(const Group& group) {
  // A long group is cut at the edges of bands of columns, the narrowest that leave its pieces long.
  const int64_t reach = group.columns.back() - group.columns.front();
  int64_t band = kMaxDimension;
  for (const int64_t width : {kNearColumns, kCachedColumns})
    if (reach >= width && group.length() * width >= kLeastPieceEntries * reach) band = width;
  for (std::span<const int32_t> rest = group.columns; !rest.empty();) {
    const int64_t in_band = std::ranges::lower_bound(rest, (rest.front() / band + 1) * band) - rest.begin();
    const auto piece = rest.first(std::min(in_band, kMostSteps * kLanes));
    rest = rest.subspan(piece.size());
    const WideChoice choice = choose_wide(piece, group.rows);
    const int64_t first =
        choice.indexing == Indexing::run ? std::min<int64_t>(piece.front(), cols_ - kLanes) : piece.front();
    slices.push_back(
        {{static_cast<uint8_t>(group.rows), choice.indexing, true},
         {static_cast<int32_t>(first), static_cast<uint16_t>(choice.steps), static_cast<uint16_t>(wide_slots)},
         {&group, 1},
         piece});
  }
  wide_slots += group.rows;
}

void SlicePlanner::plan(const std::vector<Group>& groups, const Costs& costs, int64_t cols_for_runs) {
  costs_ = costs;
  cols_ = cols_for_runs;
  slices.clear();
  wide_slots = 1;
  sort_groups(groups);
  for (const Group& group : runny_) add_wide(group);
  for (auto first = sorted_.begin(); first != sorted_.end();) {
    const auto last = std::partition_point(first, sorted_.end(), [&](const Group& g) { return g.rows == first->rows; });
    plan_size({first, last});
    first = last;
  }

  // Slices of equal length go together, which the branch predictor likes; pieces go band by band, which x does.
  std::ranges::sort(slices, {}, [](const PlannedSlice& s) {
    const bool cut = s.batch.wide && s.piece.size() < s.groups[0].columns.size();
    return std::tuple(s.batch.wide, s.batch.rows, s.batch.indexing, cut ? s.header.first_column / kCachedColumns : -1,
                      -s.header.steps, s.groups.data(), s.header.first_column);
  });
  wide_slots = static_cast<int32_t>(round_up(wide_slots, kLanes));
  int32_t slot = wide_slots;
  for (PlannedSlice& slice : slices)
    if (!slice.batch.wide) slice.header.slot = std::exchange(slot, slot + kLanes * slice.batch.rows);
}

}  // namespace spmvlab::packed
