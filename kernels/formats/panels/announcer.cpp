#include "kernels/formats/panels/announcer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace spmvlab::panels {
namespace {

/// A row of X is taken to stay in cache for this many windows.
constexpr int32_t kRecentWindows = 10;
constexpr uint32_t kRememberedColumns = 1 << 16;

}  // namespace

Announcer::Announcer(bool bundles)
    : unit_shift_(bundles ? std::countr_zero<unsigned>(kBundleRows) : 0), recent_(kRememberedColumns) {}

void Announcer::note_use(int32_t column) {
  const int32_t unit = column >> unit_shift_;
  const LastUse last = std::exchange(recent_[unit % kRememberedColumns], {unit, window_});
  if (last.unit != unit || window_ - last.window > kRecentWindows) wanted_.push_back(unit << unit_shift_);
}

void Announcer::announce(std::span<Section> before, Arena& indices) {
  int64_t rows = 0;
  for (const Section& section : before) rows += int64_t{section.groups} * section.group_rows;
  if (rows > 0 && !wanted_.empty()) {
    std::ranges::sort(wanted_);  // so that the CPU sees streams, and joins in
    const int32_t* all = indices.copy(wanted_);
    for (int64_t done = 0; Section& section : before) {
      section.wanted = all + std::ssize(wanted_) * done / rows;
      done += int64_t{section.groups} * section.group_rows;
      section.wanted_step = (all + std::ssize(wanted_) * done / rows - section.wanted) * kWhole / section.groups;
    }
  }
  wanted_.clear();
  ++window_;
}

}  // namespace spmvlab::panels
