// The traffic of a case, rung by rung: μ_min, the format's bytes, the simulation and the counters.
#pragma once

#include <array>
#include <string>

#include "analysis/report/gnuplot.hpp"
#include "analysis/report/tables.hpp"

namespace spmvlab::report {

constexpr std::array kFormatParts = {"values", "indices", "padding", "vectors", "write-allocate", "buffers"};

/// In bytes for each entry of A. All is empty for a case with no entries or no product.
struct Ladder {
  Measured least, format, simulated, measured;
  std::array<Measured, kFormatParts.size()> parts;  ///< they add up to `format`
  Measured reloads, other;                          ///< of x and of the rest: they lead from `format` to `simulated`

  bool has_rungs() const { return format || simulated || measured; }
};
Ladder ladder_of(const Record& record);

/// The bytes of x that a level gives beyond one copy, for each entry. Negative if a cache inside it keeps x.
Measured reloads_from(const Record& record, const Record::Level& level);
/// The one that holds the working set.
Text holding_level(const Record& record);
/// Why no counter stands for the case's traffic.
std::string why_unmeasured(const Record& record);

/// The rungs and levels of each timed case.
Table ladder_table(const Group& group);
/// Where the numbers of that table come from, and why some are missing.
std::string ladder_sources(const Group& group);
/// The parts of the cases that have any.
Table split_table(const Group& group);
/// A bar for each of the fastest cases on the fastest case's layout.
Figure ladder_figure(const Group& group);

}  // namespace spmvlab::report
