// A Record as JSON. Empty optionals, non-finite numbers and an empty `chosen` are null.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/results/record.hpp"

namespace spmvlab {

void to_json(nlohmann::ordered_json& json, const Record& record);

/// Fields that are missing or null keep their defaults, and unknown ones are ignored. Throws InputError for a newer
/// schema, a field of the wrong type, or an object with no schema or no status.
void from_json(const nlohmann::ordered_json& json, Record& record);

/// The same as text, without the line's end. Bytes that are not UTF-8 become U+FFFD.
std::string to_json_line(const Record& record);
Record from_json_line(std::string_view line);

struct ScalarField {
  std::string name;   ///< dotted, such as seconds.median
  std::string value;  ///< empty for null
  bool is_text = false;
};

/// Every field that is not a list, in the same order for every record. The ranks' `chosen` count as one text.
std::vector<ScalarField> scalar_fields(const Record& record);

}  // namespace spmvlab
