#include "kernels/formats/packed/slice_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <tuple>

namespace spmvlab::packed {
namespace {

constexpr int64_t kMostSteps = UINT16_MAX;
constexpr int64_t kNearColumns = UINT16_MAX + 1;
/// This much of x stays in the first-level cache while the long rows of a window take turns on it.
constexpr int64_t kCachedColumns = 2048;
constexpr int64_t kLeastPieceEntries = 128;

constexpr int kKinds = 4 * kMostGroupRows + 1;

/// Groups of one kind can share a slice.
int kind_of(const Group& group) {
  if (group.depth > 1) return kKinds - 1;
  return std::countr_zero(static_cast<unsigned>(group.run)) * kMostGroupRows + group.rows - 1;
}

/// With runs longer than one column, the first can start before the group's own first column.
Slice header_of(const Group& group, int64_t least, Range allowed) {
  return {static_cast<int32_t>(std::min(least, allowed.end - int64_t{group.run} * group.depth)),
          static_cast<uint16_t>(group.steps), 0};
}

Indexing indexing_of(const Group& group, int64_t reach) {
  if (group.depth > 1) return Indexing::threes;
  if (group.run == 1 && reach < kNearColumns) return Indexing::near;
  return static_cast<Indexing>(std::bit_width(static_cast<unsigned>(group.run)));
}

}  // namespace

/// Its share of a slice that is full of its like.
double SlicePlanner::cost_of(const Group& group) const {
  const double ending = group.run == 1 ? 0 : group.rows * costs_.total * (0.1 + 0.9 * group.run / kLanes);
  // Three columns take one index and two loads.
  const double step = costs_.step(group.rows, group.run) - (group.depth > 1 ? costs_.x[0] / 2 : 0);
  return group.steps * step * group.run / kLanes + ending;
}

/// Changes `group` to the cheapest run, from `least_run` on, if that beats single columns.
void SlicePlanner::choose_run(Group& group, int least_run) const {
  group.run = 1;
  group.steps = static_cast<int32_t>(group.length());
  if (group.length() < 4 || allowed_.size() < kLanes) return;
  int64_t adjacent = 0;
  for (int64_t k = 1; k < group.length(); ++k) adjacent += group.columns[k] - group.columns[k - 1] <= 2;
  if (3 * adjacent < group.length()) return;
  const auto consider = [&](int run, int depth) {
    Group tried{group.first_row, group.rows, group.columns, run, 0, depth};
    for_each_run(group.columns, run * depth, allowed_.end, [&](int32_t) { tried.steps += depth; });
    if (cost_of(tried) < cost_of(group)) group = tried;
  };
  for (int run = least_run; run <= kLanes; run *= 2) consider(run, 1);
  if (least_run < kLanes && has_threes(coding_, group.rows) && 3 * group.length() <= kMostSteps) consider(1, 3);
}

/// By kind, and then longest first.
void SlicePlanner::sort_groups(const std::vector<Group>& groups) {
  constexpr int kCounted = 32;
  const auto bucket = [](const Group& g) { return (kind_of(g) + 1) * kCounted - 1 - std::min(g.steps, kCounted - 1); };
  std::array<int32_t, kKinds * kCounted + 1> next{};
  for (const Group& group : groups) ++next[bucket(group) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  sorted_.resize(groups.size());
  for (const Group& group : groups) sorted_[next[bucket(group)]++] = group;
  // Among equals, those with nearby columns share a slice, and so lines of x.
  const auto key = [](const Group& g) { return std::tuple(-g.steps, g.columns.back(), g.first_row); };
  for (int32_t begin = 0; const int32_t end : next) {
    const auto alike = std::span(sorted_).subspan(begin, end - begin);
    if (alike.size() > 1 && !std::ranges::is_sorted(alike, {}, key)) std::ranges::sort(alike, {}, key);
    begin = end;
  }
}

/// A slice is padded to its longest group, so one that stands out is cheaper wide. Finds the cheapest cut.
void SlicePlanner::plan_kind(std::span<const Group> groups) {
  const size_t count = groups.size();
  const int rows = groups[0].rows;
  const size_t together = kLanes / groups[0].run;
  const auto as_lanes = [&](size_t i) -> double {
    if (together == 1 || groups[i].length() > kMostSteps) return INFINITY;
    return cost_of(groups[i]) * static_cast<double>(together) + least_cost_[i + together];
  };
  least_cost_.assign(count + kLanes, 0);
  for (size_t i = count; i-- > 0;) {
    const double as_wide =
        static_cast<double>(ceil_div(groups[i].length(), kLanes)) * costs_.step(rows) + rows * costs_.total;
    least_cost_[i] = std::min(as_lanes(i), as_wide + least_cost_[i + 1]);
  }
  for (size_t i = 0; i < count;) {
    // A group that roams over more of x than a cache holds is better cut into bands, like its fellows.
    if (as_lanes(i) <= least_cost_[i] + costs_.vector / 16 && groups[i].length() < kCachedColumns) {
      add_lanes(groups.subspan(i, std::min(together, count - i)));
      i += together;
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
  slices.push_back({{static_cast<uint8_t>(groups[0].rows), indexing_of(groups[0], greatest - least), false},
                    header_of(groups[0], least, allowed_),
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
    Group piece{group.first_row, group.rows, rest.first(std::min(in_band, kMostSteps))};
    rest = rest.subspan(piece.columns.size());
    choose_run(piece, kLanes);
    if (piece.run == 1) piece.steps = static_cast<int32_t>(ceil_div(piece.length(), kLanes));
    Slice header = header_of(piece, piece.columns.front(), allowed_);
    header.slot = wide_slots;
    slices.push_back(
        {{static_cast<uint8_t>(group.rows), indexing_of(piece, piece.columns.back() - piece.columns.front()), true},
         header,
         {&group, 1},
         piece.columns});
  }
  wide_slots += group.rows;
}

void SlicePlanner::plan(std::vector<Group>& groups, Coding coding, const Costs& costs, Range allowed) {
  coding_ = coding;
  costs_ = costs;
  allowed_ = allowed;
  slices.clear();
  wide_slots = 1;
  for (Group& group : groups) choose_run(group, 2);
  sort_groups(groups);
  for (auto first = sorted_.begin(); first != sorted_.end();) {
    const auto last =
        std::partition_point(first, sorted_.end(), [&](const Group& g) { return kind_of(g) == kind_of(*first); });
    plan_kind({first, last});
    first = last;
  }

  // Slices of equal length go together, which the branch predictor likes; pieces go band by band, which x does.
  const auto key = [](const PlannedSlice& s) {
    const bool cut = s.batch.wide && s.piece.size() < s.groups[0].columns.size();
    return std::tuple(s.batch.wide, s.batch.indexing, s.batch.rows, cut ? s.header.first_column / kCachedColumns : -1,
                      -s.header.steps, s.groups.data(), s.header.first_column);
  };
  if (!std::ranges::is_sorted(slices, {}, key)) std::ranges::sort(slices, {}, key);
  wide_slots = static_cast<int32_t>(round_up(wide_slots, kLanes));
  int32_t slot = wide_slots;
  for (PlannedSlice& slice : slices)
    if (!slice.batch.wide)
      slice.header.slot = std::exchange(slot, slot + slice.batch.rows * kLanes / run_of(slice.batch.indexing));
}

}  // namespace spmvlab::packed
