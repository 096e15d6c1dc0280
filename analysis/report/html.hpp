#pragma once

#include <filesystem>
#include <vector>

#include "analysis/report/page_files.hpp"
#include "analysis/results/record.hpp"

namespace spmvlab {

/// Writes one offline HTML file. If gnuplot is missing or fails, it has the tables and a note in place of the figures.
/// Throws as Page::write does.
void write_report(const std::vector<Record>& records, const std::filesystem::path& file);
/// The same, with the figures for papers and the Markdown summary where `files` asks for them.
void write_report(const std::vector<Record>& records, const report::PageFiles& files);

}  // namespace spmvlab
