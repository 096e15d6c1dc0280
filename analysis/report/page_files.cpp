#include "analysis/report/page_files.hpp"

#include <fmt/core.h>

#include <fstream>

#include "analysis/report/text.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestPart = 60;

std::string plain_words(const std::string& text) {
  std::string words;
  for (char c : replace_all(replace_all(shorten(text, kLongestPart), "×", "x"), "μ", "mu")) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      words += c;
    } else if (!words.empty() && words.back() != '-') {
      words += '-';
    }
  }
  if (words.ends_with('-')) words.pop_back();
  return words;
}

std::string first_clause(const std::string& caption) {
  size_t end = caption.size();
  for (const char* stop : {". ", ", ", ": ", "; ", " ("}) end = std::min(end, caption.find(stop));
  return caption.substr(0, end > kLongestPart ? caption.rfind(' ', kLongestPart) : end);
}

/// Records may have been given any name, but nothing that a page writes starts as they do.
bool holds_records(const fs::path& path) {
  if (path.extension() == ".jsonl" || path.filename() == "results.csv") return true;
  std::error_code ignored;
  std::string line;
  return fs::is_regular_file(path, ignored) && std::getline(std::ifstream(path) >> std::ws, line) &&
         line.starts_with('{') && line.contains("\"schema\"");
}

}  // namespace

std::string FileNames::take(const std::string& section, const Figure& figure) {
  const std::string where = plain_words(section);
  const std::string what = plain_words(figure.name.empty() ? first_clause(figure.caption) : figure.name);
  const std::string stem = (where.empty() ? "" : where + "_") + (what.empty() ? "figure" : what);
  std::string name = stem;
  for (int count = 2; !taken_.insert(name).second; ++count) name = fmt::format("{}_{}", stem, count);
  return name;
}

void require_replaceable(const std::vector<fs::path>& paths) {
  std::set<fs::path> places;
  for (const fs::path& path : paths) {
    std::error_code error;  // writing the file reports it
    const fs::path place = fs::weakly_canonical(fs::absolute(path), error);
    if (holds_records(path) || holds_records(place))
      throw InputError(path.string() + ": a report must not replace records");
    if (!error && !places.insert(place).second)
      throw InputError(path.string() + ": two parts of the report would go to this one file");
  }
}

}  // namespace spmvlab::report
