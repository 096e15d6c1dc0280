// Specs name a kernel or a generator with its parameters: `name` or `name:key=value,key=value`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spmvlab {

/// The number that all of `text` spells, if any.
std::optional<int64_t> to_integer(const std::string& text);

struct Spec {
  std::string name;
  std::vector<std::pair<std::string, std::string>> values;

  /// Throws InputError if the text is malformed or repeats a key.
  static Spec parse(std::string_view text);
  std::string str() const;

  /// The value of `key`, which must be present: `with_defaults` sees to that.
  const std::string& text(std::string_view key) const;
  int64_t integer(std::string_view key) const;
  bool has(std::string_view key) const;
  Spec& set(std::string_view key, std::string value);
};

/// One key that a spec may set: one of `choices` or, if there are none, an integer in [min, max].
struct Parameter {
  std::string name;
  std::string help;
  std::string fallback;  ///< empty if the key is required
  std::vector<std::string> choices = {};
  int64_t min = 0;
  int64_t max = 0;
};

/// `spec` with every parameter present, in the order of `parameters`, so that equal meanings give equal text.
/// Throws InputError for an unknown key, a missing one or a bad value.
Spec with_defaults(const Spec& spec, const std::vector<Parameter>& parameters);

}  // namespace spmvlab
