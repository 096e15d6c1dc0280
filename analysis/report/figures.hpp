// The figures of a report, one source file each. A group must have a timed case.
#pragma once

#include <vector>

#include "analysis/report/groups.hpp"
#include "analysis/report/peers.hpp"
#include "analysis/report/plot.hpp"

namespace spmvlab::report {

/// The cases on the fastest case's layout, under that layout's ceilings.
Figure roofline_figure(const Group& group, Palette& palette);
/// One for each kind of core, on the fastest layout that has several kinds.
std::vector<Figure> kind_roofline_figures(const Group& group, Palette& palette);

/// A row for each kernel and a panel for each layout and setting, a few panels to a figure.
std::vector<Figure> comparison_figures(const Group& group, Palette& palette);

/// Speed-up and parallel efficiency over the layouts.
Figure scaling_figure(const Group& group, Palette& palette);

Figure profile_figure(const Race& race, Palette& palette);

/// A bar for each rank, and beside them who sends how much to whom.
Figure ranks_figure(const Record& record);

/// A box for each rank's CPUs, by host and NUMA domain. The case must have a placement.
Figure placement_figure(const Record& record);

}  // namespace spmvlab::report
