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
  return {blend(in_cache.gathered_x, 2 * kLanes), blend(in_cache.run_x, 2),
          blend(in_cache.vector, vector_bytes(coding)), blend(in_cache.wide_row, sizeof(Slice))};
}

bool same_batch(const Batch& a, const Batch& b) {
  return a.rows == b.rows && a.indexing == b.indexing && a.wide == b.wide;
}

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
  slots_.assign(window.rows, 0);
  if (window.coding == Coding::table || window.coding == Coding::flag) {
    auto* table = values_.take<double>(std::ssize(coder.table()));
    std::ranges::copy(coder.table(), table);
    window.table = table;
  }
  auto* codes = values_.take<std::byte>(vectors * vector_bytes(window.coding), vector_bytes(window.coding));
  window.values = codes;
  if (window.coding != Coding::full) value_arrays.reset();
  if (value_arrays) value_arrays->emplace_back(reinterpret_cast<double*>(codes), vectors * kLanes);

  for (auto first = slices.begin(); first != slices.end();) {
    Batch& batch = *append<Batch>() = first->batch;
    for (auto slice = first; slice != slices.end() && same_batch(batch, slice->batch); ++slice, ++batch.slices)
      batch.steps += slice->header.steps;
    const int64_t plane = int64_t{batch.steps} * vector_bytes(window.coding);
    for (const PlannedSlice& slice : std::span(first, batch.slices)) {
      write_indices(slice, window.mirrored);
      spread_values(slice, rows);
      for (int r = 0; r < batch.rows; ++r)
        coder.encode(&spread_[r * slice.header.steps * kLanes], slice.header.steps, codes + r * plane);
      codes += slice.header.steps * vector_bytes(window.coding);
      for (size_t lane = 0; lane < slice.groups.size(); ++lane)
        for (int r = 0; r < slice.batch.rows; ++r)
          slots_[slice.groups[lane].first_row + r] = slice.header.slot + (slice.batch.wide ? r : r * kLanes + lane);
    }
    codes += (batch.rows - 1) * plane;
    first += batch.slices;
  }
  write_slots(window);
}

void SliceWriter::write_slots(Window& window) {
  int64_t kept = 0;
  for (int64_t row = 0; row < window.rows; row += kLanes) {
    const auto strip = std::span(slots_).subspan(row, std::min<int64_t>(kLanes, window.rows - row));
    if (window.strips != nullptr && strip.size() == kLanes && std::ranges::count(strip, 0) == kLanes) continue;
    for (const uint16_t slot : strip) slots_[kept++] = slot;
  }
  auto* slots = control_.take<uint16_t>(kept);
  std::copy_n(slots_.begin(), kept, slots);
  window.slot = slots;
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
  const size_t plane = size_t{kLanes} * slice.header.steps;
  spread_.assign(slice.batch.rows * plane, kPadding);
  // `place(k)` is where the k-th of `columns` goes in a row's plane.
  const auto spread = [&](const Group& group, std::span<const int32_t> columns, auto place) {
    for (int r = 0; r < group.rows; ++r) {
      const Row row = rows[group.first_row + r];
      double* to = spread_.data() + r * plane;
      if (row.length == group.length() && columns.size() == group.columns.size()) {
        for (size_t k = 0; k < columns.size(); ++k) to[place(k)] = stored_value(row.val[k]);
        continue;
      }
      int64_t entry = std::ranges::lower_bound(row.columns(), columns.front()) - row.columns().begin();
      for (size_t k = 0; k < columns.size() && entry < row.length; ++k)
        if (row.col[entry] == columns[k]) to[place(k)] = stored_value(row.val[entry++]);
    }
  };
  if (slice.batch.indexing == Indexing::run) {
    spread(slice.groups[0], slice.piece, [&](size_t k) { return place_[k]; });
  } else if (slice.batch.wide) {
    spread(slice.groups[0], slice.piece, std::identity());
  } else {
    for (size_t lane = 0; lane < slice.groups.size(); ++lane)
      spread(slice.groups[lane], slice.groups[lane].columns, [&](size_t k) { return k * kLanes + lane; });
  }
}

}  // namespace spmvlab::packed
