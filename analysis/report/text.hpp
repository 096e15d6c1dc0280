// Numbers and names as a reader sees them. What was not measured becomes an empty string.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab::report {

/// Three significant digits, with no exponent: 0.0123, 1.23, 1234.
std::string number(Measured value);
std::string factor(Measured ratio);                                              ///< 1.23×
std::string percent(Measured fraction);                                          ///< 85%
std::string duration(Measured seconds);                                          ///< 12.3 µs
std::string with_commas(int64_t count);                                          ///< 1,234,567
std::string counted(size_t count, std::string_view one, std::string_view many);  ///< 1 matrix, 2 matrices
std::string byte_size(Measured bytes);                                           ///< 1.23 MB
/// What one of the above stands for, in seconds or bytes if it has such a unit; of a range, its start. Empty if the
/// text does not start with a number.
Measured value_of(const std::string& text);
/// "a, b, c and 2 more"
std::string listed(std::vector<std::string> items, size_t most);

/// The unit in which a quantity has at most three digits before the point.
struct Unit {
  double size;  ///< in seconds or bytes
  const char* name;
};
Unit time_unit(double seconds);
Unit byte_unit(double bytes);

/// Control characters become spaces, so that a name cannot break a line or steer a terminal.
std::string one_line(std::string text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
size_t characters(std::string_view utf8);
/// At most `limit` characters. The middle goes, since specs and paths differ at both ends.
std::string shorten(const std::string& utf8, size_t limit);

/// The index of `value` in `list`, to which it is added if it is new.
template <class T>
size_t add_once(std::vector<T>& list, const T& value) {
  const size_t index = std::find(list.begin(), list.end(), value) - list.begin();
  if (index == list.size()) list.push_back(value);
  return index;
}

/// Cuts `list` wherever the `key` of its items changes.
template <class T, class Key>
std::vector<std::span<const T>> runs_of(const std::vector<T>& list, const Key& key) {
  std::vector<std::span<const T>> runs;
  for (size_t first = 0, end = 0; first < list.size(); first = end) {
    while (end < list.size() && key(list[end]) == key(list[first])) ++end;
    runs.push_back(std::span(list).subspan(first, end - first));
  }
  return runs;
}

}  // namespace spmvlab::report
