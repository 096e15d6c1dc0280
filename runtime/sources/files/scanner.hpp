#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace spmvlab {

constexpr const char* kExampleBanner = "'%%MatrixMarket matrix coordinate real general'";

/// "path:line"
std::string place_of(std::string_view path, int64_t line);

/// Throws InputError "path:line: cause".
[[noreturn]] void fail_at(std::string_view path, int64_t line, const std::string& cause);

/// Reads the fields of a chunk of lines, where `%` starts a comment. The chunk must end with a line ending, which
/// stops every loop with no other bounds check. The common forms are inline; rare forms and faults are not.
class Scanner {
 public:
  Scanner(std::string_view path, std::string_view chunk, int64_t first_line)
      : path_(path), at_(chunk.data()), end_(chunk.data() + chunk.size()), line_(first_line) {}

  int64_t line() const { return line_; }
  std::string_view rest() const { return {at_, end_}; }

  /// Passes blank lines and comments. Returns false at the end of the chunk.
  bool find_data() {
    while (at_ != end_) {
      if (has_field()) return true;
      skip_line();
    }
    return false;
  }

  /// Moves to the next line, and fails if this one has another field. `expected` says what a line should hold.
  void end_line(const char* expected) {
    if (has_field()) fail_extra_field(expected);
    skip_line();
  }

  /// The next run of characters on this line, even in a comment; empty if there is none.
  std::string_view word();
  /// The same, after any blank lines.
  std::string_view first_word();

  /// A whole number from `min` to `max`. `what` names it in messages.
  int64_t integer(const char* what, int64_t min, int64_t max) {
    skip_blanks();
    const char* stop = at_;
    uint64_t number = 0;
    for (; *stop >= '0' && *stop <= '9'; ++stop) number = number * 10 + (*stop - '0');
    const auto value = static_cast<int64_t>(number);
    if (stop == at_ || stop - at_ > kSafeDigits || !ends_field(*stop) || value < min || value > max)
      return unusual_integer(what, min, max);
    at_ = stop;
    return value;
  }

  double real() {
    skip_blanks();
    double value = 0;
    const auto [stop, error] = std::from_chars(at_, end_, value);
    if (error != std::errc() || !ends_field(*stop)) return unusual_real();
    at_ = stop;
    return value;
  }

  [[noreturn]] void fail(const std::string& cause) const { fail_at(path_, line_, cause); }

 private:
  static constexpr int kSafeDigits = 18;

  static bool is_blank(char c) { return c == ' ' || c == '\t'; }
  static bool ends_line(char c) { return c == '\n' || c == '\r'; }
  static bool ends_field(char c) { return is_blank(c) || ends_line(c); }

  void skip_blanks() {
    while (is_blank(*at_)) ++at_;
  }

  bool has_field() {
    skip_blanks();
    return !ends_line(*at_) && *at_ != '%';
  }

  void skip_line() {
    while (!ends_line(*at_)) ++at_;
    at_ += rest().starts_with("\r\n") ? 2 : 1;
    ++line_;
  }

  std::string_view required_field(const char* what);
  int64_t unusual_integer(const char* what, int64_t min, int64_t max);
  double unusual_real();
  [[noreturn]] void fail_extra_field(const char* expected);

  std::string_view path_;
  const char* at_;
  const char* end_;
  int64_t line_;
};

/// The start of `text`, with anything that could upset a terminal replaced.
std::string printable(std::string_view text);
/// The same in small letters.
std::string lower_case(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

}  // namespace spmvlab
