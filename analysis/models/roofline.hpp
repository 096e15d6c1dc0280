#pragma once

#include "analysis/results/record.hpp"

namespace spmvlab {

/// From a timed record's time, traffic and probes: its rates and intensities, the level that binds it, and its bound.
void apply_model(Record& record);

}  // namespace spmvlab
