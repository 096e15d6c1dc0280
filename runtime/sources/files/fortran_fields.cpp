#include "runtime/sources/files/fortran_fields.hpp"

#include <algorithm>
#include <cctype>

namespace spmvlab {
namespace {

constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kExponentLetters = "EeDd";
constexpr size_t kNone = std::string_view::npos;
constexpr int64_t kLargestInFormat = 1 << 20;
constexpr size_t kCardColumns = 72;  ///< after which a card may carry its serial number

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Takes the number with which `text` begins, if it does.
std::optional<int64_t> take_number(std::string_view& text) {
  int64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || number < -kLargestInFormat || number > kLargestInFormat) return std::nullopt;
  text.remove_prefix(stop - text.data());
  return number;
}

bool take(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text.front()) == kNone) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

bool Lines::next() {
  if (std::exchange(kept_, false)) return true;
  do {
    if (rest_.empty()) {
      if (!file_.next(chunk_)) return false;
      rest_ = number_ == 0 ? without_byte_order_mark(chunk_) : chunk_;
    }
    text_ = rest_.substr(0, std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin());
    rest_.remove_prefix(text_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++number_;
  } while (trimmed(text_).empty());
  return true;
}

void Lines::finish() {
  rest_ = text_ = {};
  while (file_.next(chunk_)) chunk_.clear();
}

std::optional<FortranFormat> FortranFormat::parse(std::string_view text) {
  std::string packed;
  for (const unsigned char c : text)
    if (c != ' ' && c != '\t') packed += static_cast<char>(std::toupper(c));
  std::string_view rest = packed;
  FortranFormat format;
  int64_t gap = 0;
  while (format.width == 0) {
    const int64_t number = take_number(rest).value_or(1);
    if (take(rest, "P")) {
      format.scale = static_cast<int>(number);
    } else if (number < 1 || format.count * number > kLargestInFormat) {
      return std::nullopt;
    } else if (take(rest, "X")) {
      (format.count > 1 ? gap : format.indent) += number;
    } else if (take(rest, ",")) {
      format.count *= number;
    } else if (take(rest, "(")) {
      format.count *= number;
      format.lead += std::exchange(format.indent, 0);  // each later line starts at the last group
    } else {
      format.implies_point = rest.starts_with('F');
      if (!take(rest, "IEDFG") || (gap > 0 && number > 1)) return std::nullopt;
      take(rest, "SN");
      const int64_t width = take_number(rest).value_or(0);
      if (width < 1) return std::nullopt;
      format.count *= number;
      format.width = gap + width;
    }
  }
  const int64_t decimals = take(rest, ".") ? take_number(rest).value_or(0) : 0;
  format.implies_point &= decimals > 0;
  if (take(rest, "E")) take_number(rest);  // the exponent's digits matter only for writing
  if (rest.find_first_not_of(')') != kNone) return std::nullopt;
  return format;
}

/// Editors and other writers shift fields, which does no harm while blanks part them. Fields that touch always make a
/// word that is wider than one.
bool FortranFields::split_at_blanks(size_t count) {
  fields_.clear();
  for (Scanner scanner = lines_.scanner();;) {
    const std::string_view word = scanner.word();
    if (word.empty()) return fields_.size() == count;
    if (std::ssize(word) > format_.width) return false;
    fields_.push_back(word);
  }
}

void FortranFields::split_by_width(size_t count) {
  const std::string_view line = lines_.text();
  fields_.clear();
  size_t at = format_.indent + format_.lead;
  for (; fields_.size() < count; at += format_.width) {
    if (at >= line.size())
      lines_.fail("a " + std::string(what_) + " is missing; this line should hold " + std::to_string(count));
    fields_.push_back(trimmed(line.substr(at, format_.width)));
  }
  if (at < line.size() && at != kCardColumns && !trimmed(line.substr(at - 1, 1)).empty() &&
      !trimmed(line.substr(at, 1)).empty())
    lines_.fail("the numbers do not keep to their format's fields of " + std::to_string(format_.width) + " columns");
}

std::string_view FortranFields::next() {
  if (used_ == fields_.size()) {
    if (!lines_.next()) lines_.fail("the file ends before its last " + std::string(what_));
    const int64_t count = std::min(format_.count, left_);
    if (!split_at_blanks(count)) split_by_width(count);
    format_.lead = 0;
    left_ -= count;
    used_ = 0;
  }
  return fields_[used_++];
}

Scanner FortranFields::scan_number() {
  if (number_.find_first_of(kBlanks) != kNone)
    lines_.fail("'" + printable(number_) + "' is not one " + what_ + "; the format gives each " +
                std::to_string(format_.width) + " columns");
  number_ += '\n';
  return {lines_.file().path(), number_, lines_.number()};
}

int64_t FortranFields::integer(int64_t min, int64_t max) {
  number_ = next();
  return scan_number().integer(what_, min, max);
}

double FortranFields::real() {
  number_ = next();
  // Under E, D and G, which Fortran always writes with a point, such a value comes from another writer, and means
  // itself.
  if (format_.implies_point && number_.find_first_of(".,") == kNone && number_.find_first_of("123456789") != kNone)
    lines_.fail("the value '" + printable(number_) + "' has no decimal point, so its F format would take the last " +
                "digits for decimals; write the point, or a format with no decimals");
  const size_t letter = number_.find_first_of(kExponentLetters);
  const size_t sign = number_.find_first_of("+-", 1);
  if (letter != kNone) {
    if (number_[letter + 1] == ' ') number_[letter + 1] = '+';  // 1.5E 03
  } else if (sign != kNone) {
    number_.insert(sign, 1, 'E');  // 1.5-100, as an exponent of three digits is written
  } else if (format_.scale != 0 && number_.find_first_of("0123456789") != kNone) {
    number_ += "E" + std::to_string(-format_.scale);
  }
  return scan_number().real();
}

}  // namespace spmvlab
