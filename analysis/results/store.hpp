// The files that hold records: results.jsonl, and results.csv for spreadsheets.
#pragma once

#include <filesystem>
#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab {

constexpr const char* kResultsFile = "results.jsonl";

/// Adds one whole line for each record, on the disk when this returns. A torn last line is dropped first.
/// Throws std::system_error if it cannot.
void append_records(const std::filesystem::path& file, const std::vector<Record>& records);

/// Reads a file of records, or a folder's results.jsonl. A torn last line is left out, with a note on standard error.
/// Throws InputError, with the file and the line.
std::vector<Record> read_records(const std::filesystem::path& dir_or_file);

/// The same, for a run that must have some.
std::vector<Record> read_run(const std::filesystem::path& dir_or_file);

/// One row for each record and one column for each scalar field. Text is quoted, and never read as a formula.
void write_csv(const std::filesystem::path& file, const std::vector<Record>& records);

}  // namespace spmvlab
