#include "analysis/report/text.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "kernels/core/error.hpp"

namespace spmvlab::report {
namespace {

constexpr std::array<Unit, 4> kTimeUnits = {{{1e-9, "ns"}, {1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}}};
constexpr std::array<Unit, 4> kByteUnits = {{{1, "B"}, {1e3, "kB"}, {1e6, "MB"}, {1e9, "GB"}}};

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

Unit unit_for(double value, std::span<const Unit> ascending) {
  return *std::find_if(ascending.rbegin(), ascending.rend() - 1, [&](Unit unit) { return value >= unit.size; });
}

std::string in_unit(double value, Unit unit) { return with_unit(value / unit.size, fmt::format(" {}", unit.name)); }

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

Unit time_unit(double seconds) { return unit_for(seconds, kTimeUnits); }

Unit byte_unit(double bytes) { return unit_for(bytes, kByteUnits); }

std::string duration(Measured seconds) {
  if (seconds == 0.0) return "0";
  return seconds ? in_unit(*seconds, time_unit(*seconds)) : "";
}

std::string byte_size(Measured bytes) {
  if (!bytes) return "";
  return *bytes < 1e3 ? fmt::format("{:.0f} B", *bytes) : in_unit(*bytes, byte_unit(*bytes));
}

Measured value_of(const std::string& text) {
  std::string plain = replace_all(text, "−", "-");
  for (const char* mark : {",", "+", "<", ">", "±", " "}) plain = replace_all(std::move(plain), mark, "");
  double value = 0;
  const auto [rest, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  for (const auto& units : {kTimeUnits, kByteUnits}) {
    for (const Unit unit : units) {
      if (std::string_view(rest).starts_with(unit.name)) return value * unit.size;
    }
  }
  return value;
}

std::string listed(std::vector<std::string> items, size_t most) {
  if (items.size() < 2) return join(items, "");
  const std::string last = items.size() > most ? fmt::format("{} more", items.size() - most) : items.back();
  items.resize(std::min(most, items.size() - 1));
  return join(items, ", ") + " and " + last;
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
