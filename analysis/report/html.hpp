#pragma once

#include <filesystem>
#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab {

/// Writes one offline HTML file. If gnuplot is missing or fails, it has the tables and a note in place of the figures.
/// Throws std::system_error if the file cannot be written.
void write_report(const std::vector<Record>& records, const std::filesystem::path& file);

}  // namespace spmvlab
