#include "runtime/sources/files/scanner.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

std::string in_quotes(std::string_view text) { return "'" + printable(text) + "'"; }

std::string_view without_plus(std::string_view field) {
  return field.starts_with('+') && !field.starts_with("+-") ? field.substr(1) : field;
}

template <class Number>
std::errc parse_whole(std::string_view text, Number& number) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return stop == text.data() + text.size() ? error : std::errc::invalid_argument;
}

}  // namespace

std::string place_of(std::string_view path, int64_t line) { return std::string(path) + ":" + std::to_string(line); }

void fail_at(std::string_view path, int64_t line, const std::string& cause) {
  throw InputError(place_of(path, line) + ": " + cause);
}

std::string printable(std::string_view text) {
  constexpr size_t kShown = 40;
  std::string shown(text.substr(0, kShown));
  // Text that is copied from a web page has these, and they look like blanks.
  for (size_t at = 0; (at = shown.find("\xC2\xA0", at)) != std::string::npos;) shown.replace(at, 2, "<no-break space>");
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > kShown ? shown + "..." : shown;
}

std::string lower_case(std::string_view text) {
  std::string shown = printable(text);
  for (char& c : shown) c = static_cast<char>(std::tolower(c));
  return shown;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string_view Scanner::first_word() {
  std::string_view first;
  while (at_ != end_ && (first = word()).empty()) skip_line();
  return first;
}

std::string_view Scanner::word() {
  skip_blanks();
  const char* begin = at_;
  while (!ends_field(*at_)) ++at_;
  return {begin, at_};
}

std::string_view Scanner::required_field(const char* what) {
  if (!has_field()) fail("the " + std::string(what) + " is missing");
  return word();
}

int64_t Scanner::unusual_integer(const char* what, int64_t min, int64_t max) {
  const std::string_view field = required_field(what);
  int64_t value = 0;
  const std::errc error = parse_whole(without_plus(field), value);
  if (error == std::errc() && value >= min && value <= max) return value;
  const std::string subject = "the " + std::string(what) + " ";
  if (error == std::errc::invalid_argument) fail(subject + in_quotes(field) + " is not a whole number");
  if (error == std::errc() && value == 0 && min == 1)
    fail(subject + "is 0, but indices start at 1; is the file 0-based?");
  fail(subject + printable(field) + " is outside the range from " + std::to_string(min) + " to " + std::to_string(max));
}

double Scanner::unusual_real() {
  const std::string_view field = required_field("value");
  std::string text(without_plus(field));
  std::ranges::replace_if(text, [](char c) { return c == 'D' || c == 'd'; }, 'e');  // Fortran's exponent
  double value = 0;
  const std::errc error = parse_whole(text, value);
  if (error == std::errc()) return value;
  if (error == std::errc::result_out_of_range) {
    value = std::strtod(text.c_str(), nullptr);  // from_chars does not say at which end; underflow just rounds to 0
    if (std::isinf(value)) fail("the value " + printable(field) + " is too large for double precision");
    return value;
  }
  std::ranges::replace(text, ',', '.');
  if (parse_whole(text, value) == std::errc())
    fail("the value " + in_quotes(field) + " has a decimal comma; write " + in_quotes(text));
  fail("the value " + in_quotes(field) + " is not a number");
}

void Scanner::fail_extra_field(const char* expected) {
  fail("unexpected " + in_quotes(word()) + "; this line should hold only " + expected);
}

}  // namespace spmvlab
