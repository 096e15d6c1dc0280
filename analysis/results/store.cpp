#include "analysis/results/store.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>

#include "analysis/results/record_json.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

std::string csv_cell(const ScalarField& field) {
  if (!field.is_text || field.value.empty()) return field.value;
  // Spreadsheets evaluate these even inside quotes; an apostrophe makes them text.
  std::string cell = field.value.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : field.value) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string csv_row(const Record& record, std::string (*cell)(const ScalarField&)) {
  std::vector<std::string> cells;
  for (const ScalarField& field : scalar_fields(record)) cells.push_back(cell(field));
  return join(cells, ",") + '\n';
}

/// Whether a last line, which has no line end, is only the start of a record.
bool is_torn(const std::string& line) { return line.starts_with('{') && !nlohmann::json::accept(line); }

/// Drops a torn last line, and ends a whole one.
void mend_last_line(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in.seekg(-1, std::ios::end) || in.get() == '\n') return;
  const std::string text = read_text(file);
  const size_t start = text.rfind('\n') + 1;
  if (is_torn(text.substr(start))) {
    std::filesystem::resize_file(file, start);
  } else {
    append_file(file, "\n");
  }
}

}  // namespace

void append_records(const std::filesystem::path& file, const std::vector<Record>& records) {
  std::string lines;
  for (const Record& record : records) lines += to_json_line(record) + '\n';
  mend_last_line(file);
  append_file(file, lines);
}

std::vector<Record> read_records(const std::filesystem::path& dir_or_file) {
  std::error_code ignored;  // opening the file reports it
  const auto file = std::filesystem::is_directory(dir_or_file, ignored) ? dir_or_file / kResultsFile : dir_or_file;
  std::ifstream in(file);
  std::vector<Record> records;
  std::string line;
  for (int64_t number = 1; std::getline(in, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    if (in.eof() && is_torn(line)) {
      std::cerr << fmt::format("spmvlab: {}:{}: leaving out a record whose writing was cut short\n", file.string(),
                               number);
      break;
    }
    try {
      records.push_back(from_json_line(line));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
  if (!in.eof()) {
    throw InputError(fmt::format("cannot read {}: {}", file.string(), std::generic_category().message(errno)));
  }
  return records;
}

std::vector<Record> read_run(const std::filesystem::path& dir_or_file) {
  std::vector<Record> records = read_records(dir_or_file);
  if (records.empty()) throw InputError(dir_or_file.string() + " holds no records");
  return records;
}

void write_csv(const std::filesystem::path& file, const std::vector<Record>& records) {
  std::string text = csv_row({}, [](const ScalarField& field) { return field.name; });
  for (const Record& record : records) text += csv_row(record, csv_cell);
  write_file(file, text);
}

}  // namespace spmvlab
