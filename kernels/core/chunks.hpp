#pragma once

#include <algorithm>

#include "kernels/core/parts.hpp"

namespace spmvlab {

/// Calls `work(chunk)` for consecutive chunks of `rows`, and polls after each. All but the last have a multiple of
/// `unit` rows, and on average about kChunkEntries of the `values` that the rows store.
template <class Work>
void run_in_chunks(const Call& call, Range rows, int64_t unit, int64_t values, const Work& work) {
  const int64_t step = round_up(kChunkEntries * rows.size() / (values + rows.size() + 1) + 1, unit);
  for (int64_t row = rows.begin; row < rows.end; row += step) {
    work(Range{row, std::min(row + step, rows.end)});
    call.poll();
  }
}

}  // namespace spmvlab
