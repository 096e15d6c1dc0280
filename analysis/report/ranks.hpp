// The part of a matrix's section that looks inside its cases on several ranks.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/page.hpp"

namespace spmvlab::report {

/// The pictures of placements that a page has so far. Matrices mostly share them, so each is drawn once.
using DrawnPlacements = std::vector<std::string>;

/// Adds nothing if no timed case on several ranks has figures for its ranks.
void add_ranks(Page& page, const Group& group, DrawnPlacements& drawn);

}  // namespace spmvlab::report
