// What the power method found, and how it got there.
#pragma once

#include <string>

#include "analysis/report/page.hpp"
#include "analysis/report/plot.hpp"

namespace spmvlab::report {

/// One sentence on the case that came nearest to an eigenpair. Empty if no timed case has an eigenvalue.
std::string power_note(const Group& group);

/// That sentence, the convergence plot and each case's result; nothing if the sentence is empty.
void add_power(Page& page, const Group& group, Palette& palette);

}  // namespace spmvlab::report
