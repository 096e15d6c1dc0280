// What a figure shows of a sweep that is too large to be drawn whole.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/groups.hpp"

namespace spmvlab::report {

/// The most rows of a figure, or lines of its legend, that fit a page.
constexpr size_t kMostSeries = 40;

struct Selection {
  Group group;
  std::string note;  ///< for a caption, with a space in front; empty if nothing was left out
};

/// The group with only `most` of its series: the fastest of auto and of csr-scalar, and the fastest of the rest.
Selection fastest_series(const Group& group, size_t most = kMostSeries);

/// At most `most` items at even steps, with the first and the last. `most` is at least 2.
template <class T>
std::vector<T> evenly_spaced(const std::vector<T>& items, size_t most) {
  if (items.size() <= most) return items;
  std::vector<T> kept;
  kept.reserve(most);
  for (size_t i = 0; i < most; ++i) kept.push_back(items[i * (items.size() - 1) / (most - 1)]);
  return kept;
}

/// For a caption: " It shows 24 of the 500 layouts, at even steps." Empty if it shows them all.
std::string shown_of(size_t shown, size_t all, const std::string& what);

}  // namespace spmvlab::report
