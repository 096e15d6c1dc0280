// How evenly the ranks of a case share its work. The terminal and the HTML both use these.
#pragma once

#include <string>

#include "analysis/report/groups.hpp"

namespace spmvlab::report {

/// The few cases on several ranks that are worth showing rank by rank.
struct Featured {
  Cases leading;  ///< the fastest and the most imbalanced
  Cases others;   ///< the fastest of each further pair of mapping and partition
};
Featured featured_cases(const Group& group);

/// "rank 1 on node-b". Empty if there is no straggler.
std::string straggler_name(const Record& record);

/// Names the case and its straggler, and says why that rank is late as far as the record tells.
std::string balance_note(const Group& group, const Record& record);

}  // namespace spmvlab::report
