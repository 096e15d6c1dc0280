#include "kernels/formats/packed/entries.hpp"

#include <vector>

namespace spmvlab::packed {
namespace {

std::vector<int32_t> rows_of_slots(const Window& window, const Common& common) {
  std::vector<int32_t> rows(kMostSlots);
  const uint16_t* slot = window.slot;
  for (int32_t row = 0; row < window.rows; ++row) {
    const bool in_strip = window.strips != nullptr && row < window.rows / kLanes * kLanes;
    if (!in_strip || common.patterns[window.strips[row / kLanes].pattern].values != 0) rows[*slot++] = row;
  }
  return rows;
}

void list_slices(const Window& window, const Common& common, const EntryVisitor& visit) {
  const std::vector<int32_t> rows = rows_of_slots(window, common);
  Cursor at{window.control, window.values};
  for (int b = 0; b < window.batches; ++b) {
    const Batch batch = *at.take<Batch>();
    const int run = run_of(batch.indexing);
    const int64_t plane = int64_t{batch.steps} * vector_bytes(window.coding);
    for (int s = 0; s < batch.slices; ++s) {
      const Slice slice = *at.take<Slice>();
      if (window.mirrored) at.take<uint16_t>(sizeof(uint16_t) * kLanes);
      for (int step = 0; step < slice.steps; ++step, at.values += vector_bytes(window.coding)) {
        const auto* index = at.take<std::byte>(index_bytes(batch.indexing));
        for (int lane = 0; lane < kLanes; ++lane) {
          const int64_t col =
              slice.first_column + (batch.indexing == Indexing::near
                                        ? reinterpret_cast<const uint16_t*>(index)[lane]
                                        : reinterpret_cast<const int32_t*>(index)[lane / run] + lane % run);
          for (int r = 0; r < batch.rows; ++r) {
            const auto value = decode_value(window.coding, at.values + r * plane, lane, window.table);
            if (!value) continue;
            const int64_t own = window.first_row + rows[slice.slot + (batch.wide ? r : (r * kLanes + lane) / run)];
            visit(own, col, *value);
            if (window.mirrored) visit(col, own, *value);
          }
        }
      }
    }
    at.values += (batch.rows - 1) * plane;
  }
}

void list_strips(const Window& window, const Common& common, const EntryVisitor& visit) {
  for (int64_t s = 0; s < window.rows / kLanes; ++s) {
    const Diagonal* pattern = common.patterns + window.strips[s].pattern;
    const double* values = common.strip_values + int64_t{window.strips[s].values} * kLanes;
    for (const Diagonal& diagonal : std::span(pattern + 1, pattern->column)) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const int64_t row = window.first_row + s * kLanes + lane;
        const double value = values[diagonal.values + lane];
        if (bits_of(value) != bits_of(kPadding)) visit(row, row + diagonal.column, value);
      }
    }
  }
}

}  // namespace

void list_window(const Window& window, const Common& common, const EntryVisitor& visit) {
  if (window.batches > 0) list_slices(window, common, visit);
  if (window.strips != nullptr) list_strips(window, common, visit);
}

}  // namespace spmvlab::packed
