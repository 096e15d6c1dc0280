#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace spmvlab {

/// The user's file, spec, config or argument is wrong. The message names the cause and where it is.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is well formed but has no meaning for this matrix or this CPU. A sweep skips the case.
class Unsuitable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "unknown kernel 'sel'; did you mean 'sell'? (valid: ...)"
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& valid);

/// Returns `name`, or throws InputError with that message if it is not among `valid`.
std::string known_name(std::string_view what, const std::string& name, const std::vector<std::string>& valid);

/// The `name` of each item.
template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Item& item : items) names.push_back(item.name);
  return names;
}

/// The item called `name`. Throws InputError, with the nearest valid name, if there is none.
template <class Item>
const Item& find_named(std::string_view what, std::string_view name, const std::vector<Item>& items) {
  for (const Item& item : items)
    if (item.name == name) return item;
  throw InputError(unknown_name(what, name, names_of(items)));
}

std::string join(const std::vector<std::string>& words, std::string_view separator);

}  // namespace spmvlab
