// Harwell-Boeing and Rutherford-Boeing files: lines for a title, counts of lines, the type and sizes, and Fortran
// formats; perhaps one on right-hand sides; and then the columns' pointers, the row indices and the values.
#include <algorithm>
#include <cctype>

#include "runtime/sources/files/formats.hpp"
#include "runtime/sources/files/fortran_fields.hpp"

namespace spmvlab {
namespace {

bool is_letter(unsigned char c) { return std::isalpha(c) != 0; }

/// Passes a line that holds at least three counts and nothing else. Returns them; none for any other line.
std::vector<std::string_view> counts_of_lines(Scanner& scanner) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = scanner.word()).empty();) words.push_back(word);
  scanner.end_line("counts");
  const auto is_count = [](std::string_view word) {
    return word.find_first_not_of("0123456789") == std::string_view::npos;
  };
  if (words.size() < 3 || !std::ranges::all_of(words, is_count)) words.clear();
  return words;
}

/// The outermost pairs of parentheses, with what is in them.
std::vector<std::string_view> formats_in(std::string_view line) {
  std::vector<std::string_view> formats;
  size_t begin = 0;
  int depth = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '(' && depth++ == 0) begin = at;
    if (line[at] != ')' || depth == 0) continue;
    if (--depth == 0) formats.push_back(line.substr(begin, at + 1 - begin));
  }
  return formats;
}

class BoeingReader final : public MatrixReader {
 public:
  explicit BoeingReader(const Location& location) : lines_(location.open()) {
    // The title may be blank, or look like anything.
    bool right_sides = false;
    for (bool counted = false;;) {
      next_header_line();
      Scanner scanner = lines_.scanner();
      const auto counts = counts_of_lines(scanner);
      if (counted && counts.empty()) break;
      counted = !counts.empty();
      right_sides = counts.size() > 4 && counts[4].find_first_not_of('0') != std::string_view::npos;
    }
    read_type_and_sizes();
    next_header_line();
    read_formats();
    next_header_line();
    if (!right_sides && !is_letter(lines_.scanner().word().front())) lines_.keep();
  }

  const Declaration& declared() const override { return declared_; }

  Csr read(Range rows) override {
    declared_.check_memory(rows, sizeof(Entry) + sizeof(int32_t));
    const std::vector<int64_t> starts = read_starts();
    const std::vector<int32_t> indices = read_indices(starts);
    Collector collector(declared_, rows);
    FortranFields values(lines_, value_format_, (declared_.complex ? 2 : 1) * declared_.entries, "value");
    for (int64_t col = 0; col < declared_.cols; ++col) {
      for (int64_t k = starts[col]; k < starts[col + 1]; ++k) {
        const double real = pattern_ ? 1 : values.real();
        collector.add(indices[k], col, {real, declared_.complex ? values.real() : 0});
      }
    }
    lines_.finish();
    return std::move(collector).to_csr(declared_.place);
  }

 private:
  void next_header_line() {
    if (!lines_.next()) lines_.fail("the file ends within its header");
  }

  void read_type_and_sizes() {
    Scanner scanner = lines_.scanner();
    const std::string type = lower_case(scanner.word());
    const auto among = [&](size_t k, std::string_view letters) { return letters.contains(type[k]); };
    if (type.size() != 3 || !among(0, "rcipq") || !among(1, "surhz") || !among(2, "ae"))
      scanner.fail("unknown matrix type '" + type + "'; its letters are R, C, I, P or Q, then U, R, S, H or Z, then A");
    if (type[2] == 'e') scanner.fail("elemental matrices (type '" + type + "') are not supported, only assembled ones");
    pattern_ = among(0, "pq");
    if (pattern_ && type[1] == 'z') scanner.fail("a pattern has no values, so it cannot be skew-symmetric");
    declared_.complex = type[0] == 'c';
    declared_.hermitian = type[1] == 'h';
    if (among(1, "shz")) declared_.symmetry = type[1] == 'z' ? Symmetry::kSkew : Symmetry::kSymmetric;
    declared_.place = place_of(lines_.file().path(), lines_.number());
    declared_.rows = scanner.integer("number of rows", 0, kMaxDimension);
    declared_.cols = scanner.integer("number of columns", 0, kMaxDimension);
    declared_.entries = scanner.integer("number of entries", 0, kMaxFileEntries);
    declared_.check_sizes();
    declared_.check_fits(declared_.cols + (pattern_ ? 1 : 2) * declared_.entries, lines_.file().capacity());
  }

  void read_formats() {
    const std::vector<std::string_view> texts = formats_in(lines_.text());
    const auto format = [&](size_t k, const std::string& what) {
      if (k >= texts.size()) lines_.fail("the Fortran format of the " + what + " is missing");
      const auto parsed = FortranFormat::parse(texts[k]);
      if (!parsed) lines_.fail("the Fortran format '" + printable(texts[k]) + "' of the " + what + " is not supported");
      return *parsed;
    };
    pointer_format_ = format(0, "pointers");
    if (declared_.entries == 0) return;
    index_format_ = format(1, "row indices");
    if (!pattern_) value_format_ = format(2, "values");
  }

  /// Counted from 0.
  std::vector<int64_t> read_starts() {
    FortranFields pointers(lines_, pointer_format_, declared_.cols + 1, "column pointer");
    std::vector<int64_t> starts{pointers.integer(1, 1) - 1};
    while (std::ssize(starts) <= declared_.cols)
      starts.push_back(pointers.integer(starts.back() + 1, declared_.entries + 1) - 1);
    if (starts.back() != declared_.entries)
      lines_.fail("the pointers give " + std::to_string(starts.back()) + " entries, but the header declares " +
                  std::to_string(declared_.entries));
    return starts;
  }

  std::vector<int32_t> read_indices(const std::vector<int64_t>& starts) {
    FortranFields fields(lines_, index_format_, declared_.entries, "row index");
    std::vector<int32_t> indices;
    std::vector<int32_t> sorted;
    for (int64_t col = 0; col < declared_.cols; ++col) {
      while (std::ssize(indices) < starts[col + 1])
        indices.push_back(static_cast<int32_t>(fields.integer(1, declared_.rows) - 1));
      sorted.assign(indices.begin() + starts[col], indices.end());
      std::sort(sorted.begin(), sorted.end());
      if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
        lines_.fail("column " + std::to_string(col + 1) + " holds row " + std::to_string(*twice + 1) +
                    " twice, which an assembled matrix may not");
    }
    return indices;
  }

  Lines lines_;
  Declaration declared_;
  bool pattern_ = false;
  FortranFormat pointer_format_;
  FortranFormat index_format_;
  FortranFormat value_format_;
};

}  // namespace

bool looks_like_boeing(std::string_view start) {
  const std::string text = std::string(without_byte_order_mark(start)) + '\n';
  Scanner scanner("", text, 1);
  for (int line = 0; line < 2 && scanner.find_data(); ++line) {
    if (counts_of_lines(scanner).empty() || !scanner.find_data()) continue;
    const std::string_view type = Scanner(scanner).word();
    if (type.size() == 3 && std::ranges::all_of(type, is_letter)) return true;
  }
  return false;
}

std::unique_ptr<MatrixReader> open_boeing(const Location& location) { return std::make_unique<BoeingReader>(location); }

}  // namespace spmvlab
