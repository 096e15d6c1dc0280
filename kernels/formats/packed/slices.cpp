#include "kernels/formats/packed/slices.hpp"

#include <algorithm>
#include <cstring>

namespace spmvlab::packed {
namespace {

Costs costs_of(Coding coding, bool from_memory) {
  constexpr double kDecodingCycles[kCodings] = {2.3, 1.3, 4, 1};
  const Costs in_cache{5, 1.5, kDecodingCycles[static_cast<int>(coding)], 6};
  if (!from_memory) return in_cache;
  // A core waits a cycle for every few bytes, and can do some of its own work meanwhile.
  const auto blend = [](double cycles, double bytes) { return cycles / 4 + bytes / 5; };
  return {blend(in_cache.gathered_x, 2 * kLanes), blend(in_cache.run_x, 2), blend(in_cache.vector, vector_bytes(coding)),
          blend(in_cache.wide_row, sizeof(Slice))};
}

bool same_batch(const Batch& a, const Batch& b) { return a.rows == b.rows && a.indexing == b.indexing && a.wide == b.wide; }

/// Padding keeps the offset 0, which is a column that the slice reads anyway.
template <class Index>
void write_offsets(const PlannedSlice& slice, Index* to) {
  const int32_t first = slice.header.first_column;
  for (const int32_t column : slice.piece) *to++ = static_cast<Index>(column - first);
  for (size_t lane = 0; !slice.batch.wide && lane < slice.groups.size(); ++lane)
    for (size_t k = 0; const int32_t column : slice.groups[lane].columns)
      to[k++ * kLanes + lane] = static_cast<Index>(column - first);
}

}  // namespace

SliceWriter::SliceWriter(const SliceOptions& options, int64_t cols, Arena& control, Arena& values)
    : options_(options), cols_(cols), control_(control), values_(values) {}

void SliceWriter::write(std::span<const Row> rows, Window& window) {
  if (std::ranges::all_of(rows, [](const Row& row) { return row.length == 0; })) return;
  ValueCoder coder(options_.short_values && !window.mirrored, options_.from_memory);
  for (const Row& row : rows) coder.survey(row.val, row.length);
  window.coding = coder.coding();
  const Costs costs = costs_of(window.coding, options_.from_memory);
  planner_.plan(grouper_.group(rows, options_.most_group_rows, costs), costs, window.mirrored ? 0 : cols_);
  const std::vector<PlannedSlice>& slices = planner_.slices;
  window.wide_slots = planner_.wide_slots;

  int64_t control_bytes = 0;
  int64_t vectors = 0;
  for (size_t s = 0; s < slices.size(); ++s) {
    window.batches += s == 0 || !same_batch(slices[s].batch, slices[s - 1].batch);
    control_bytes += int64_t{sizeof(Slice)} + (window.mirrored ? 2 * kLanes : 0) +
                     index_bytes(slices[s].batch.indexing, slices[s].header.steps);
    vectors += int64_t{slices[s].header.steps} * slices[s].batch.rows;
  }
  control_bytes += window.batches * int64_t{sizeof(Batch)};
  window.control = next_control_ = control_.take<std::byte>(control_bytes, alignof(Slice));
  std::memset(next_control_, 0, control_bytes);
  auto* slot = control_.take<uint16_t>(window.rows);
  std::fill_n(slot, window.rows, 0);
  window.slot = slot;
  if (window.coding == Coding::table || window.coding == Coding::flag) {
    auto* table = values_.take<double>(std::ssize(coder.table()));
    std::ranges::copy(coder.table(), table);
    window.table = table;
  }
  auto* codes = values_.take<std::byte>(vectors * vector_bytes(window.coding), vector_bytes(window.coding));
  window.values = codes;

  Batch* batch = nullptr;
  for (const PlannedSlice& slice : slices) {
    if (batch == nullptr || !same_batch(*batch, slice.batch)) *(batch = append<Batch>()) = slice.batch;
    ++batch->slices;
    write_indices(slice, window.mirrored);
    spread_values(slice, rows);
    codes = coder.encode(spread_.data(), std::ssize(spread_) / kLanes, codes);
    for (size_t lane = 0; lane < slice.groups.size(); ++lane)
      for (int r = 0; r < slice.batch.rows; ++r)
        slot[slice.groups[lane].first_row + r] = slice.header.slot + (slice.batch.wide ? r : r * kLanes + lane);
  }
}

void SliceWriter::write_indices(const PlannedSlice& slice, bool mirrored) {
  *append<Slice>() = slice.header;
  for (size_t lane = 0; mirrored && lane < kLanes; ++lane)
    *append<uint16_t>() = slice.groups[std::min(lane, slice.groups.size() - 1)].first_row;
  const int64_t bytes = index_bytes(slice.batch.indexing, slice.header.steps);
  if (slice.batch.indexing == Indexing::near) write_offsets(slice, append<uint16_t>(bytes));
  if (slice.batch.indexing == Indexing::far) write_offsets(slice, append<int32_t>(bytes));
  if (slice.batch.indexing != Indexing::run) return;

  auto* offset = append<uint16_t>(bytes);
  place_.clear();
  int32_t step = 0;
  for_each_run(slice.piece, cols_, [&](int32_t first) {
    offset[step] = first - slice.header.first_column;
    while (place_.size() < slice.piece.size() && slice.piece[place_.size()] - first < kLanes)
      place_.push_back(step * kLanes + (slice.piece[place_.size()] - first));
    ++step;
  });
}

void SliceWriter::spread_values(const PlannedSlice& slice, std::span<const Row> rows) {
  const size_t step_size = size_t{kLanes} * slice.batch.rows;
  spread_.assign(slice.header.steps * step_size, kPadding);
  // `place(k)` is where the k-th of `columns` goes for the group's first row.
  const auto spread = [&](const Group& group, std::span<const int32_t> columns, auto place) {
    for (int r = 0; r < group.rows; ++r) {
      const Row row = rows[group.first_row + r];
      double* to = spread_.data() + r * kLanes;
      if (row.length == group.length() && columns.size() == group.columns.size()) {
        for (size_t k = 0; k < columns.size(); ++k) to[place(k)] = stored_value(row.val[k]);
        continue;
      }
      int64_t entry = std::ranges::lower_bound(row.columns(), columns.front()) - row.columns().begin();
      for (size_t k = 0; k < columns.size() && entry < row.length; ++k)
        if (row.col[entry] == columns[k]) to[place(k)] = stored_value(row.val[entry++]);
    }
  };
  const auto across = [&](size_t k) { return k / kLanes * step_size + k % kLanes; };
  if (slice.batch.indexing == Indexing::run) {
    spread(slice.groups[0], slice.piece, [&](size_t k) { return across(place_[k]); });
  } else if (slice.batch.wide) {
    spread(slice.groups[0], slice.piece, across);
  } else {
    for (size_t lane = 0; lane < slice.groups.size(); ++lane)
      spread(slice.groups[lane], slice.groups[lane].columns, [&](size_t k) { return k * step_size + lane; });
  }
}

}  // namespace spmvlab::packed
