#include "kernels/core/spec.hpp"

#include <algorithm>
#include <charconv>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

std::string trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t") - first + 1));
}

std::string checked_value(const Spec& spec, const Parameter& parameter) {
  const std::string where = "'" + spec.str() + "': ";
  if (!spec.has(parameter.name)) {
    if (parameter.fallback.empty()) throw InputError(where + parameter.name + "= is required (" + parameter.help + ")");
    return parameter.fallback;
  }
  const std::string& value = spec.text(parameter.name);
  if (!parameter.choices.empty()) {
    if (!std::ranges::contains(parameter.choices, value))
      throw InputError(where + unknown_name("value of " + parameter.name, value, parameter.choices));
    return value;
  }
  const auto number = to_integer(value);
  if (!number || *number < parameter.min || *number > parameter.max)
    throw InputError(where + parameter.name + " must be a whole number from " + std::to_string(parameter.min) + " to " +
                     std::to_string(parameter.max) + ", not '" + value + "'");
  return std::to_string(*number);
}

template <class Values>
auto find_key(Values& values, std::string_view key) {
  return std::ranges::find_if(values, [&](const auto& pair) { return pair.first == key; });
}

}  // namespace

std::optional<int64_t> to_integer(const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Spec Spec::parse(std::string_view text) {
  const std::string where = "'" + std::string(text) + "': ";
  size_t at = text.find(':');
  Spec spec{trimmed(text.substr(0, at)), {}};
  while (at != std::string_view::npos) {
    const size_t next = text.find(',', at + 1);
    const std::string_view item = text.substr(at + 1, next - at - 1);
    const size_t equals = item.find('=');
    if (equals == std::string_view::npos)
      throw InputError(where + "expected key=value, found '" + std::string(item) + "'");
    const std::string key = trimmed(item.substr(0, equals));
    if (spec.has(key)) throw InputError(where + key + " is given twice");
    spec.set(key, trimmed(item.substr(equals + 1)));
    at = next;
  }
  return spec;
}

std::string Spec::str() const {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const auto& [key, value] : values) items.push_back(join({key, value}, "="));
  return items.empty() ? name : name + ":" + join(items, ",");
}

const std::string& Spec::text(std::string_view key) const {
  const auto found = find_key(values, key);
  if (found == values.end()) throw std::logic_error("'" + str() + "' has no " + std::string(key));
  return found->second;
}

int64_t Spec::integer(std::string_view key) const { return to_integer(text(key)).value(); }

bool Spec::has(std::string_view key) const { return find_key(values, key) != values.end(); }

Spec& Spec::set(std::string_view key, std::string value) {
  if (const auto found = find_key(values, key); found != values.end()) {
    found->second = std::move(value);
  } else {
    values.emplace_back(key, std::move(value));
  }
  return *this;
}

Spec with_defaults(const Spec& spec, const std::vector<Parameter>& parameters) {
  const auto names = names_of(parameters);
  for (const auto& [key, value] : spec.values)
    if (!std::ranges::contains(names, key))
      throw InputError("'" + spec.str() + "': " + unknown_name("parameter", key, names));
  Spec full{spec.name, {}};
  for (const auto& parameter : parameters) full.set(parameter.name, checked_value(spec, parameter));
  return full;
}

}  // namespace spmvlab
