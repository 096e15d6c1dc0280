#include "analysis/report/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace spmvlab::report {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

size_t offset_of_character(std::string_view utf8, size_t index) {
  for (size_t offset = 0; offset < utf8.size(); ++offset) {
    if (starts_character(utf8[offset]) && index-- == 0) return offset;
  }
  return utf8.size();
}

std::string with_unit(Measured value, std::string_view unit) {
  std::string text = number(value);
  if (!text.empty()) text += unit;
  return text;
}

}  // namespace

std::string number(Measured value) {
  if (!value || !std::isfinite(*value)) return "";
  if (*value == 0) return "0";
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(*value) * 1.0005)));  // 9.996 rounds to 10.0
  return fmt::format("{:.{}f}", *value, std::max(0, 2 - exponent));
}

std::string factor(Measured ratio) {
  if (ratio && *ratio >= 0.1 && *ratio < 1) return fmt::format("{:.2f}×", *ratio);  // lines up with 1.23×
  return with_unit(ratio, "×");
}

std::string percent(Measured fraction) {
  return fraction && std::isfinite(*fraction) ? fmt::format("{:.0f}%", 100 * *fraction) : "";
}

std::string duration(Measured seconds) {
  if (!seconds) return "";
  if (*seconds < 1e-6) return with_unit(*seconds * 1e9, " ns");
  if (*seconds < 1e-3) return with_unit(*seconds * 1e6, " µs");
  if (*seconds < 1) return with_unit(*seconds * 1e3, " ms");
  return with_unit(seconds, " s");
}

std::string with_commas(int64_t count) {
  return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", with_commas(count), count == 1 ? one : many);
}

std::string one_line(std::string text) {
  std::replace_if(text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

size_t characters(std::string_view utf8) { return std::count_if(utf8.begin(), utf8.end(), starts_character); }

std::string shorten(const std::string& utf8, size_t limit) {
  const size_t length = characters(utf8);
  if (length <= limit) return utf8;
  return utf8.substr(0, offset_of_character(utf8, limit / 2)) + "…" +
         utf8.substr(offset_of_character(utf8, length - (limit - 1) / 2));
}

}  // namespace spmvlab::report
