// Writing a report and looking into it.
#pragma once

#include <gmock/gmock.h>

#include "analysis/report/html.hpp"
#include "tests/support/files.hpp"

namespace spmvlab::test {

inline std::string report_of(const std::vector<Record>& records) {
  const ScratchDir dir;
  write_report(records, dir.path() / "report.html");
  return read_file(dir.path() / "report.html");
}

inline auto drawn() {
  return testing::AllOf(testing::HasSubstr("<svg"), testing::Not(testing::HasSubstr("figures are missing")));
}

/// What follows each `mark`, up to the next quote.
inline std::vector<std::string> after(const std::string& html, const std::string& mark) {
  std::vector<std::string> found;
  for (size_t at = html.find(mark); at != std::string::npos; at = html.find(mark, at)) {
    at += mark.size();
    found.push_back(html.substr(at, html.find_first_of("'\"", at) - at));
  }
  return found;
}

}  // namespace spmvlab::test
