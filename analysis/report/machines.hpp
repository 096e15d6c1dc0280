// The one place where cases from different machines meet.
#pragma once

#include <vector>

#include "analysis/report/page.hpp"

namespace spmvlab::report {

/// Each machine's best case on every matrix that several have timed. Adds nothing for records of one machine.
void add_machines(Page& page, const std::vector<Group>& groups);

}  // namespace spmvlab::report
