#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace spmvlab {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// On one line, or indented. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// `text` as it comes back from a JSON file.
inline std::string as_stored(const std::string& text) { return Json::parse(json_text(text)); }

}  // namespace spmvlab
