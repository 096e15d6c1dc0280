#pragma once

#include <vector>

#include "analysis/report/page.hpp"

namespace spmvlab::report {

/// The machines, builds, runs and configs behind the records, and where threads were seen; each distinct one once.
void add_provenance(Page& page, const std::vector<Record>& records);

}  // namespace spmvlab::report
