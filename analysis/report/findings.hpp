// The diagnosis in words. The terminal and the HTML both use these.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/tables.hpp"

namespace spmvlab::report {

/// At most three short paragraphs: the fastest case's limit, remedy and set-up; superlinear points; disturbances.
std::vector<std::string> findings(const Group& group);

/// The steps that repay the set-up of each kernel's fastest case that has csr-scalar beside it.
Table payback_table(const Group& group);
/// The cases with a flag.
Table disturbance_table(const Group& group);

}  // namespace spmvlab::report
