#include "kernels/formats/packed/slices.hpp"

#include <algorithm>
#include <cstring>

namespace spmvlab::packed {
namespace {

Costs costs_of(Coding coding, bool from_memory, bool mirrored) {
  constexpr double kDecodingCycles[kCodings] = {2.3, 1.3, 4, 1};
  Costs costs{{5, 3, 2, 1.5}, kDecodingCycles[static_cast<int>(coding)], 6};
  if (mirrored) {
    for (double& x : costs.x) x *= 2.5;
    costs.vector *= 1.3;
  }
  if (!from_memory) return costs;
  // A core waits a cycle for every few bytes, and can do some of its own work meanwhile.
  const auto blend = [](double& cycles, int bytes) { cycles = cycles / 4 + bytes / 5.0; };
  for (int k = 0; k < 4; ++k) blend(costs.x[k], index_bytes(k == 0 ? Indexing::near : static_cast<Indexing>(k + 1)));
  blend(costs.vector, vector_bytes(coding));
  blend(costs.total, mirrored ? 3 * sizeof(Slice) : sizeof(Slice));
  return costs;
}

int64_t index_bytes_of(const PlannedSlice& slice) {
  return index_bytes(slice.batch.indexing) * int64_t{slice.header.steps / depth_of(slice.batch.indexing)};
}

bool same_batch(const Batch& a, const Batch& b) {
  return a.rows == b.rows && a.indexing == b.indexing && a.wide == b.wide;
}

}  // namespace

SliceWriter::SliceWriter(const SliceOptions& options, int64_t cols, Range part, Arena& control, Arena& values)
    : options_(options), cols_(cols), part_(part), control_(control), values_(values) {}

void SliceWriter::write(std::span<const Row> rows, Window& window) {
  if (std::ranges::all_of(rows, [](const Row& row) { return row.length == 0; })) return;
  ValueCoder coder(options_.short_values && !window.mirrored, options_.from_memory);
  for (const Row& row : rows) coder.survey(row.val, row.length);
  window.coding = coder.coding();
  const Costs costs = costs_of(window.coding, options_.from_memory, window.mirrored);
  allowed_ = window.mirrored ? Range{part_.begin, window.first_row + window.rows} : Range{0, cols_};
  planner_.plan(grouper_.group(rows, options_.most_group_rows, costs), window.coding, costs, allowed_);
  const std::vector<PlannedSlice>& slices = planner_.slices;
  window.wide_slots = planner_.wide_slots;

  int64_t control_bytes = 0;
  int64_t vectors = 0;
  for (size_t s = 0; s < slices.size(); ++s) {
    window.batches += s == 0 || !same_batch(slices[s].batch, slices[s - 1].batch);
    control_bytes += int64_t{sizeof(Slice)} + (window.mirrored ? 2 * kLanes : 0) + index_bytes_of(slices[s]);
    vectors += int64_t{slices[s].header.steps} * slices[s].batch.rows;
  }
  control_bytes += window.batches * int64_t{sizeof(Batch)};
  window.control = next_control_ = control_.take<std::byte>(control_bytes, alignof(Slice));
  std::memset(next_control_, 0, control_bytes);
  slots_.assign(window.rows, 0);
  if (window.coding == Coding::table || window.coding == Coding::flag) window.table = values_.copy(coder.table());
  auto* codes = values_.take<std::byte>(vectors * vector_bytes(window.coding), vector_bytes(window.coding));
  window.values = codes;
  int64_t padding = vectors * kLanes;
  for (const Row& row : rows) padding -= row.length;
  padding_bytes += padding * vector_bytes(window.coding) / kLanes;
  if (window.coding != Coding::full) value_arrays.reset();
  if (value_arrays) value_arrays->emplace_back(reinterpret_cast<double*>(codes), vectors * kLanes);

  for (auto first = slices.begin(); first != slices.end();) {
    Batch& batch = *append<Batch>() = first->batch;
    for (auto slice = first; slice != slices.end() && same_batch(batch, slice->batch); ++slice, ++batch.slices)
      batch.steps += slice->header.steps;
    batch.planes = options_.planes;
    const int64_t vector = vector_bytes(window.coding);
    for (const PlannedSlice& slice : std::span(first, batch.slices)) {
      write_slice(slice, rows, window.mirrored);
      const int steps = slice.header.steps;
      const int together = batch.step_stride() == 1 ? steps : 1;
      for (int r = 0; r < batch.rows; ++r)
        for (int step = 0; step < steps; step += together)
          coder.encode(&spread_[(r * steps + step) * kLanes], together,
                       codes + (r * batch.row_stride() + step * batch.step_stride()) * vector);
      codes += steps * batch.step_stride() * vector;
      for (size_t lane = 0; lane < slice.groups.size(); ++lane)
        for (int r = 0; r < slice.batch.rows; ++r)
          slots_[slice.groups[lane].first_row + r] =
              slice.header.slot + (slice.batch.wide ? r : r * (kLanes / run_of(batch.indexing)) + lane);
    }
    codes += batch.rest() * vector;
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
  slots_.resize(kept);
  window.slot = control_.copy(slots_);
}

void SliceWriter::write_slice(const PlannedSlice& slice, std::span<const Row> rows, bool mirrored) {
  const int run = run_of(slice.batch.indexing);
  *append<Slice>() = slice.header;
  for (size_t lane = 0; mirrored && lane < kLanes; ++lane)
    *append<uint16_t>() = slice.groups[std::min(lane / run, slice.groups.size() - 1)].first_row;

  // Padding keeps the offset 0, which is a column that the slice reads anyway.
  auto* indices = append<std::byte>(index_bytes_of(slice));
  const size_t plane = size_t{kLanes} * slice.header.steps;
  spread_.assign(slice.batch.rows * plane, kPadding);
  for (size_t g = 0; g < slice.groups.size(); ++g) {
    const Group& group = slice.groups[g];
    const std::span<const int32_t> columns = slice.batch.wide ? slice.piece : group.columns;
    const auto first_lane = static_cast<int32_t>(g * run);
    const int32_t stride = slice.batch.wide ? run : kLanes;
    if (slice.batch.indexing == Indexing::near) {
      place_columns(columns, slice.batch.indexing, slice.header.first_column, first_lane, stride,
                    reinterpret_cast<uint16_t*>(indices));
    } else {
      place_columns(columns, slice.batch.indexing, slice.header.first_column, first_lane, stride,
                    reinterpret_cast<int32_t*>(indices));
    }
    for (int r = 0; r < group.rows; ++r) {
      const Row row = rows[group.first_row + r];
      double* to = spread_.data() + r * plane;
      if (row.length == group.length() && columns.size() == group.columns.size()) {
        for (size_t k = 0; k < columns.size(); ++k) to[place_[k]] = stored_value(row.val[k]);
        continue;
      }
      int64_t entry = std::ranges::lower_bound(row.columns(), columns.front()) - row.columns().begin();
      for (size_t k = 0; k < columns.size() && entry < row.length; ++k)
        if (row.col[entry] == columns[k]) to[place_[k]] = stored_value(row.val[entry++]);
    }
  }
}

/// Gives the columns' runs the lanes from `lane` on, `stride` apart.
template <class Index>
void SliceWriter::place_columns(std::span<const int32_t> columns, Indexing indexing, int32_t base, int32_t lane,
                                int32_t stride, Index* indices) {
  if (place_.size() < columns.size()) place_.resize(columns.size());
  const int run = run_of(indexing);
  const int depth = depth_of(indexing);
  if (run * depth == 1) {
    for (size_t k = 0; k < columns.size(); ++k, lane += stride)
      indices[place_[k] = lane] = static_cast<Index>(columns[k] - base);
    return;
  }
  size_t k = 0;
  for_each_run(columns, run * depth, allowed_.end, [&](int32_t first) {
    indices[lane / run] = static_cast<Index>(first - base);
    const int32_t place = lane + lane / kLanes * kLanes * (depth - 1);
    for (; k < columns.size() && columns[k] - first < run * depth; ++k)
      place_[k] = place + (columns[k] - first) * (depth > 1 ? kLanes : 1);
    lane += stride;
  });
}

}  // namespace spmvlab::packed
