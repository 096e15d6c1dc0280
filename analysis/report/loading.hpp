// The loading experiment: one generator over sizes and ranks, loaded by the root and in parallel.
#pragma once

#include <vector>

#include "analysis/report/page.hpp"

namespace spmvlab::report {

/// A section for each generator that was timed at several sizes and rank counts, with both kinds of loading.
void add_loading(Page& page, const std::vector<Group>& groups);

}  // namespace spmvlab::report
