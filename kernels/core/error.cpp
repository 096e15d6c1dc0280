#include "kernels/core/error.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace spmvlab {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (fold(letter) != fold(b[j]));
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& valid) {
  name = name.substr(0, 80);
  const std::string message = "unknown " + std::string(what) + " '" + std::string(name) + "'";
  if (valid.empty()) return message + "; there are none";
  const auto nearest = std::ranges::min_element(valid, {}, [&](const auto& v) { return edit_distance(name, v); });
  return message + "; did you mean '" + *nearest + "'? (valid: " + join(valid, ", ") + ")";
}

std::string known_name(std::string_view what, const std::string& name, const std::vector<std::string>& valid) {
  if (!std::ranges::contains(valid, name)) throw InputError(unknown_name(what, name, valid));
  return name;
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const auto& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

}  // namespace spmvlab
