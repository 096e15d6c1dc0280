#pragma once

#include <string>
#include <vector>

#include "analysis/report/tables.hpp"

namespace spmvlab {

/// In columns, under their headings.
std::string aligned(const report::Table& table);

/// For each matrix its cases, fastest first, and a verdict; then the ratios to the best peer, if there are peers.
/// Usual names fit 120 columns.
std::string results_table(const std::vector<Record>& records);

}  // namespace spmvlab
