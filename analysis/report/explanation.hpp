#pragma once

#include "analysis/report/groups.hpp"
#include "analysis/report/page.hpp"

namespace spmvlab::report {

/// Why the group's cases are as fast as they are. Only a group that is shown `in_full` has figures.
void add_explanation(Page& page, const Group& group, bool in_full);

}  // namespace spmvlab::report
