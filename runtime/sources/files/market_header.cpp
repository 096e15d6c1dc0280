#include <algorithm>
#include <string>
#include <vector>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/market.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

std::string banner_word(Scanner& scanner, const std::string& what, const std::vector<std::string>& valid) {
  std::string word = lower_case(scanner.word());
  if (word.empty()) scanner.fail("the banner lacks its " + what + " (one of: " + join(valid, ", ") + ")");
  if (!std::ranges::contains(valid, word)) scanner.fail(unknown_name(what, word, valid));
  return word;
}

void read_banner(Scanner& scanner, MarketHeader& header) {
  const std::string_view first = scanner.first_word();
  if (first.empty()) scanner.fail("the file is empty; it should begin with a line like " + std::string(kExampleBanner));
  if (const std::string word = lower_case(first); word != "%%matrixmarket" && word != "%matrixmarket")
    scanner.fail("not a Matrix Market file: it begins with '" + printable(first) + "', not a line like " +
                 kExampleBanner);

  header.banner_line = scanner.line();
  header.vector = banner_word(scanner, "object", {"matrix", "vector"}) == "vector";
  header.array = banner_word(scanner, "format", {"coordinate", "array"}) == "array";
  const std::string field = banner_word(scanner, "field", {"real", "double", "complex", "integer", "pattern"});
  header.pattern = field == "pattern";
  header.complex = field == "complex";
  const std::string symmetry =
      banner_word(scanner, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (symmetry != "general") header.symmetry = symmetry == "skew-symmetric" ? Symmetry::kSkew : Symmetry::kSymmetric;
  header.hermitian = symmetry == "hermitian";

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
  header.entries = header.array ? array_entries(header) : scanner.integer("number of entries", 0, kMaxFileEntries);
  header.check_sizes();
  scanner.end_line(header.array ? "the array's dimensions" : "the dimensions and the number of entries");
}

}  // namespace

MarketHeader read_market_header(TextFile& file) {
  std::string chunk;
  file.next(chunk);
  Scanner scanner(file.path(), without_byte_order_mark(chunk), 1);
  MarketHeader header;
  read_banner(scanner, header);
  while (!scanner.find_data()) {
    if (!file.next(chunk)) fail_at(file.path(), scanner.line() - 1, "the file ends before the line of sizes");
    scanner = Scanner(file.path(), chunk, scanner.line());
  }
  header.place = place_of(file.path(), scanner.line());
  read_sizes(scanner, header);

  const std::string_view rest = scanner.rest();
  if (file.ended() && header.entries > std::ssize(rest))
    fail_at(file.path(), header.size_line,
            "declares " + std::to_string(header.entries) + " entries, but only " + std::to_string(rest.size()) +
                " bytes follow");
  header.check_fits(2 * header.entries, file.capacity());
  file.put_back(rest);
  return header;
}

}  // namespace spmvlab
