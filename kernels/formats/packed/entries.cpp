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

/// A step of a slice, with the columns of its runs of lanes.
struct Step {
  Batch batch;
  int slot;
  const std::byte* values;
  int64_t columns[kLanes];
};

template <class Use>
void for_each_step(const Window& window, const Use& use) {
  Cursor at{window.control, window.values};
  for (int b = 0; b < window.batches; ++b) {
    const Batch batch = *at.take<Batch>();
    const int runs = kLanes / run_of(batch.indexing);
    for (int s = 0; s < batch.slices; ++s) {
      const Slice slice = *at.take<Slice>();
      if (window.mirrored) at.take<uint16_t>(sizeof(uint16_t) * kLanes);
      Step step{batch, slice.slot, nullptr, {}};
      const std::byte* index = nullptr;
      for (int done = 0; done < slice.steps; ++done, at.values += batch.step_stride() * vector_bytes(window.coding)) {
        const int within = done % depth_of(batch.indexing);
        if (within == 0) index = at.take<std::byte>(index_bytes(batch.indexing));
        for (int k = 0; k < runs; ++k)
          step.columns[k] = slice.first_column + within +
                            (batch.indexing == Indexing::near ? reinterpret_cast<const uint16_t*>(index)[k]
                                                              : reinterpret_cast<const int32_t*>(index)[k]);
        step.values = at.values;
        use(step);
      }
    }
    at.values += batch.rest() * vector_bytes(window.coding);
  }
}

/// Calls `use(first row, first column, values)` for each diagonal of each strip.
template <class Use>
void for_each_diagonal(const Window& window, const Common& common, const Use& use) {
  for (int64_t s = 0; window.strips != nullptr && s < window.rows / kLanes; ++s) {
    const Diagonal* pattern = common.patterns + window.strips[s].pattern;
    const double* values = common.strip_values + int64_t{window.strips[s].values} * kLanes;
    const int64_t row = window.first_row + s * kLanes;
    for (const Diagonal& diagonal : std::span(pattern + 1, pattern->column))
      use(row, row + diagonal.column, values + diagonal.values);
  }
}

}  // namespace

void list_window(const Window& window, const Common& common, const EntryVisitor& visit) {
  const std::vector<int32_t> rows = window.batches > 0 ? rows_of_slots(window, common) : std::vector<int32_t>();
  for_each_step(window, [&](const Step& step) {
    const int run = run_of(step.batch.indexing);
    const int64_t plane = step.batch.row_stride() * vector_bytes(window.coding);
    for (int k = 0; k < step.batch.rows * kLanes; ++k) {
      const int lane = k % kLanes;
      const auto value = decode_value(window.coding, step.values + k / kLanes * plane, lane, window.table);
      if (!value) continue;
      const int64_t own = window.first_row + rows[step.slot + k / (step.batch.wide ? kLanes : run)];
      const int64_t other = step.columns[lane / run] + lane % run;
      visit(own, other, *value);
      if (window.mirrored) visit(other, own, *value);
    }
  });
  for_each_diagonal(window, common, [&](int64_t row, int64_t col, const double* values) {
    for (int lane = 0; lane < kLanes; ++lane)
      if (bits_of(values[lane]) != bits_of(kPadding)) visit(row + lane, col + lane, values[lane]);
  });
}

void trace_window(const Window& window, const Common& common, Trace& trace) {
  if (window.mirrored) trace.read_x(window.first_row, window.rows);
  for_each_step(window, [&](const Step& step) {
    const int run = run_of(step.batch.indexing);
    for (int k = 0; k * run < kLanes; ++k) {
      trace.read_x(step.columns[k], run);
      if (window.mirrored) trace.update(Trace::Array::y, step.columns[k], run);
    }
  });
  for_each_diagonal(window, common, [&](int64_t, int64_t col, const double*) { trace.read_x(col, kLanes); });
}

}  // namespace spmvlab::packed
