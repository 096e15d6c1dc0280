#include "analysis/report/terminal.hpp"

#include <fmt/core.h>

#include <sstream>

#include "analysis/report/balance.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/power.hpp"
#include "analysis/report/summary.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

using namespace report;

constexpr size_t kColumns = 120;

std::string aligned_line(const std::vector<Cell>& row, std::string Cell::* part, const std::vector<size_t>& widths) {
  std::string line;
  for (size_t column = 0; column < row.size(); ++column) {
    const std::string text = one_line(row[column].*part);
    const std::string padding(widths[column] - characters(text), ' ');
    line += "  ";
    line += row[column].kind == Cell::Kind::kNumber ? padding + text : text + padding;
  }
  return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

std::string wrapped(const std::string& sentence) {
  if (sentence.empty()) return "";
  std::istringstream words(one_line(sentence));
  std::string text;
  std::string line = " ";
  for (std::string word; words >> word; line += " " + word) {
    if (line == " " || characters(line) + 1 + characters(word) <= kColumns) continue;
    text += line + '\n';
    line = "   ";
  }
  return text + line + '\n';
}

std::string group_text(const Group& group) {
  const std::string shape = group.shape();
  std::string text = one_line(group.title()) + (shape.empty() ? "" : ": " + shape) + '\n';
  text += aligned(case_table(group, true));
  if (any_oversubscribed(group.timed)) text += wrapped(kOversubscribedNote);
  for (const auto& [status, cases, reason] : omissions(group)) {
    text += wrapped(fmt::format("{} {}: {}", status, cases, reason));
  }
  for (const Record* record : featured_cases(group).leading) {
    if (record->balance.straggler) text += wrapped(balance_note(group, *record));
  }
  text += wrapped(power_note(group)) + wrapped(tuning_note(group)) + wrapped(verdict(group));
  for (const std::string& finding : findings(group)) text += wrapped(finding);
  return text;
}

}  // namespace

std::string aligned(const Table& table) {
  if (table.empty()) return "";
  std::vector<size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max({widths[column], characters(row[column].heading), characters(row[column].text)});
    }
  }
  std::string text = aligned_line(table[0], &Cell::heading, widths);
  for (const auto& row : table) text += aligned_line(row, &Cell::text, widths);
  return text;
}

std::string results_table(const std::vector<Record>& records) {
  if (records.empty()) return "No records.\n";
  const auto groups = group_records(records);
  std::vector<std::string> blocks;
  blocks.reserve(groups.size());
  for (const Group& group : groups) blocks.push_back(group_text(group));
  const auto all_races = find_races(groups);
  for (const auto races : across_k(all_races)) {
    blocks.push_back(one_line(races[0].title(races.size() == 1)) + '\n' + aligned(race_table(races)));
    blocks.push_back(aligned(race_summary_table(races)));
  }
  std::vector<std::string> complaints;
  for (const Record& record : records)
    if (const auto& [status, reason] = std::tie(record.counters.status, record.counters.reason);
        reason && (status == "measured" || status == "untrusted"))
      add_once(complaints, fmt::format("Counters ({}): {}", status, one_line(*reason)));
  if (!complaints.empty()) blocks.push_back(listed(complaints, 2) + '\n');
  return join(blocks, "\n");
}

}  // namespace spmvlab
