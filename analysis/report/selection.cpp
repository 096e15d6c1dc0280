#include "analysis/report/selection.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/report/summary.hpp"
#include "analysis/report/text.hpp"

namespace spmvlab::report {

Selection fastest_series(const Group& group, size_t most) {
  std::set<std::string> kept;
  std::vector<std::string> reasons = {"the fastest"};
  for (const char* landmark : {"auto", kBaselineKernel}) {
    const auto found = std::ranges::find(group.timed, landmark, [](const Record* r) { return kernel_name(*r); });
    if (found == group.timed.end()) continue;
    kept.insert(group.series(**found));
    reasons.emplace_back(landmark);
  }
  Selection selection{group, ""};
  selection.group.timed.clear();
  std::set<std::string> all;
  for (const Record* record : group.timed) {
    const std::string series = *all.insert(group.series(*record)).first;
    if (kept.size() < most) kept.insert(series);
    if (kept.contains(series)) selection.group.timed.push_back(record);
  }
  const bool only_kernels = std::ranges::none_of(group.axes, &Axis::in_series);
  selection.note =
      shown_of(kept.size(), all.size(),
               fmt::format("{}: {}", only_kernels ? "kernels" : "kernels and settings", listed(reasons, 3)));
  return selection;
}

std::string shown_of(size_t shown, size_t all, const std::string& what) {
  return shown < all ? fmt::format(" It shows {} of the {} {}.", shown, with_commas(all), what) : "";
}

}  // namespace spmvlab::report
