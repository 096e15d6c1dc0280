#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/market.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr int64_t kMaxEntries = int64_t{1} << 60;
constexpr const char* kExample = "'%%MatrixMarket matrix coordinate real general'";

std::string lower_case(std::string_view word) {
  std::string text = printable(word);
  for (char& c : text) c = static_cast<char>(std::tolower(c));
  return text;
}

std::string banner_word(Scanner& scanner, const std::string& what, const std::vector<std::string>& valid) {
  std::string word = lower_case(scanner.word());
  if (word.empty()) scanner.fail("the banner lacks its " + what + " (one of: " + join(valid, ", ") + ")");
  if (word == "complex") scanner.fail("complex matrices are not supported; only real, integer and pattern ones are");
  if (std::ranges::count(valid, word) == 0) scanner.fail(unknown_name(what, word, valid));
  return word;
}

void read_banner(Scanner& scanner, MarketHeader& header) {
  std::string_view first;
  while (!scanner.rest().empty() && (first = scanner.word()).empty()) scanner.end_line("blanks");
  if (first.empty()) scanner.fail("the file is empty; it should begin with a line like " + std::string(kExample));
  if (const std::string word = lower_case(first); word != "%%matrixmarket" && word != "%matrixmarket")
    scanner.fail("not a Matrix Market file: it begins with '" + printable(first) + "', not a line like " + kExample);

  header.banner_line = scanner.line();
  header.vector = banner_word(scanner, "object", {"matrix", "vector"}) == "vector";
  header.array = banner_word(scanner, "format", {"coordinate", "array"}) == "array";
  header.pattern = banner_word(scanner, "field", {"real", "double", "integer", "pattern"}) == "pattern";
  const std::string symmetry =
      banner_word(scanner, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") header.symmetry = symmetry == "skew-symmetric" ? Symmetry::kSkew : Symmetry::kSymmetric;

  if (header.vector && symmetry != "general") scanner.fail("a vector cannot be " + symmetry);
  if (header.pattern && header.array) scanner.fail("an array holds only values, so it cannot be a pattern");
  if (header.pattern && symmetry != "general" && symmetry != "symmetric")
    scanner.fail("a pattern has no values, so it cannot be " + symmetry);
  scanner.end_line("an object, a format, a field and a symmetry");
}

int64_t array_entries(const MarketHeader& header) {
  if (header.symmetry == Symmetry::kGeneral) return header.rows * header.cols;
  return header.rows * (header.symmetry == Symmetry::kSkew ? header.rows - 1 : header.rows + 1) / 2;
}

void read_sizes(Scanner& scanner, MarketHeader& header) {
  header.size_line = scanner.line();
  header.rows = scanner.integer("number of rows", 0, kMaxDimension);
  header.cols = header.vector ? 1 : scanner.integer("number of columns", 0, kMaxDimension);
  if (header.symmetry != Symmetry::kGeneral && header.rows != header.cols)
    scanner.fail("a matrix with a symmetry must be square, not " + std::to_string(header.rows) + " x " +
                 std::to_string(header.cols));
  header.entries = header.array ? array_entries(header) : scanner.integer("number of entries", 0, kMaxEntries);
  scanner.end_line(header.array ? "the array's dimensions" : "the dimensions and the number of entries");
}

}  // namespace

Shape MarketHeader::shape() const {
  if (array) return {rows, cols, rows * cols};
  return {rows, cols, std::min(symmetry == Symmetry::kGeneral ? entries : 2 * entries, rows * cols)};
}

MarketHeader read_market_header(TextFile& file) {
  std::string chunk;
  file.next(chunk);
  if (chunk.starts_with(kByteOrderMark)) chunk.erase(0, kByteOrderMark.size());
  Scanner scanner(file.path(), chunk, 1);
  MarketHeader header;
  read_banner(scanner, header);
  while (!scanner.find_data()) {
    if (!file.next(chunk)) fail_at(file.path(), scanner.line() - 1, "the file ends before the line of sizes");
    scanner = Scanner(file.path(), chunk, scanner.line());
  }
  read_sizes(scanner, header);

  const std::string_view rest = scanner.rest();
  if (file.ended() && header.entries > std::ssize(rest))
    fail_at(file.path(), header.size_line,
            "declares " + std::to_string(header.entries) + " entries, but only " + std::to_string(rest.size()) +
                " bytes follow");
  file.put_back(rest);
  return header;
}

}  // namespace spmvlab
