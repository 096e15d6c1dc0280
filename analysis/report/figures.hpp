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

/// A row for each series and a panel for each layout and setting, a few panels to a figure.
std::vector<Figure> comparison_figures(const Group& group, Palette& palette);

/// Speed-up and parallel efficiency over the layouts.
Figure scaling_figure(const Group& group, Palette& palette);

Figure profile_figure(const Race& race, Palette& palette);

/// Where the entries of the matrix called `name` lie in each ordering, and how long its rows are, from whichever
/// records have a portrait. If none has, the figure is left out with no caption.
Figure portrait_figure(const std::string& name, const std::vector<Group>& groups);

/// Intensity and speed over the number of vectors, on the layout and cores of `leader`.
Figure vectors_figure(Family family, const Record& leader, Palette& palette);
/// The time of a shuffle and its items a second, over the number of items.
Figure shuffle_figure(Family family);

/// A bar for each rank, and beside them who sends how much to whom.
Figure ranks_figure(const Record& record);

/// A box for each rank's CPUs, by host and NUMA domain. The case must have a placement.
Figure placement_figure(const Record& record);

}  // namespace spmvlab::report
