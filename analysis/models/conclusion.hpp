#pragma once

#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab {

/// One case's record from the raw measurements of its passes: the pooled time with its interval, the rates and
/// intensities, and the roofline bound. If a pass did not end well, that pass is the result, with no timing.
Record conclude(const std::vector<Record>& passes);

}  // namespace spmvlab
