#include "analysis/report/explanation.hpp"

#include "analysis/report/text.hpp"

namespace spmvlab::report {

void add_explanation(Page& page, const Group& group, bool) {
  if (group.timed.empty() || !group.timed[0]->traffic.alpha) return;
  page.note("The fastest case loads " + number(group.timed[0]->traffic.alpha) +
            " words of x for each entry (simulated).");
}

}  // namespace spmvlab::report
