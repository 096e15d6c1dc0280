#include "analysis/results/record_json.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "analysis/results/json.hpp"
#include "analysis/results/record_fields.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

template <class T>
concept Object = requires(T value) { for_each_field(value, [](const char*, auto&) {}); };
template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

std::string dotted(const std::string& path, const char* name) { return path.empty() ? name : path + "." + name; }

template <class T>
Json encode(const T& value) {
  if constexpr (Object<T>) {
    Json object = Json::object();
    for_each_field(value, [&](const char* name, const auto& member) { object[name] = encode(member); });
    return object;
  } else if constexpr (Optional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (List<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(encode(item));
    return list;
  } else if constexpr (std::same_as<T, double>) {
    return std::isfinite(value) ? Json(value) : Json();
  } else {
    return value;
  }
}

void expect(bool holds, const std::string& path, const char* kind) {
  if (!holds) throw InputError(fmt::format("{} must be {}", path, kind));
}

template <class T>
void decode(const Json& json, T& value, const std::string& path) {
  if (json.is_null()) {
    if constexpr (std::same_as<T, double>) value = std::numeric_limits<double>::quiet_NaN();  // never a false 0
  } else if constexpr (Object<T>) {
    expect(json.is_object(), path, "an object");
    for_each_field(value, [&](const char* name, auto& member) {
      if (const auto found = json.find(name); found != json.end()) decode(*found, member, dotted(path, name));
    });
  } else if constexpr (Optional<T>) {
    decode(json, value.emplace(), path);
  } else if constexpr (List<T>) {
    expect(json.is_array(), path, "a list");
    for (const Json& item : json) decode(item, value.emplace_back(), path);
  } else {
    if constexpr (std::same_as<T, std::string>) {
      expect(json.is_string(), path, "text");
    } else if constexpr (std::same_as<T, bool>) {
      expect(json.is_boolean(), path, "true or false");
    } else if constexpr (std::integral<T>) {
      expect(json.is_number_integer(), path, "an integer");
    } else {
      expect(json.is_number(), path, "a number");
    }
    json.get_to(value);
  }
}

template <class T>
void flatten(const T& value, const std::string& path, std::vector<ScalarField>& fields) {
  if constexpr (Object<T>) {
    for_each_field(value, [&](const char* name, const auto& member) { flatten(member, dotted(path, name), fields); });
  } else if constexpr (std::same_as<T, std::vector<std::string>>) {
    fields.push_back({path, join(value, "; "), true});
  } else if constexpr (!List<T>) {
    const Json json = encode(value);
    const bool is_text = json.is_string();
    fields.push_back({path, "", is_text});
    if (!json.is_null()) fields.back().value = is_text ? json.get<std::string>() : json.dump();
  }
}

}  // namespace

void to_json(Json& json, const Record& record) {
  json = encode(record);
  if (record.chosen.empty()) json["chosen"] = nullptr;
}

void from_json(const Json& json, Record& record) {
  expect(json.is_object(), "a record", "an object");
  // Checked first, since a newer schema may have changed the type of any other field.
  const Json schema = json.value("schema", Json());
  expect(schema.is_number_integer() && schema >= 1, "schema", "a positive integer");
  if (schema > kRecordSchema) {
    throw InputError(fmt::format("the record has schema {}, and this spmvlab reads up to {}; use a newer one",
                                 schema.dump(), kRecordSchema));
  }
  record = {};
  decode(json, record, "");
  expect(record.ok() || record.status == "skipped" || record.status == "failed", "status", "ok, skipped or failed");
}

std::string to_json_line(const Record& record) { return json_text(record); }

Record from_json_line(std::string_view line) {
  const Json json = Json::parse(line, nullptr, false);
  if (json.is_discarded()) throw InputError("the line is not valid JSON");
  return json.get<Record>();
}

std::vector<ScalarField> scalar_fields(const Record& record) {
  std::vector<ScalarField> fields;
  flatten(record, "", fields);
  return fields;
}

}  // namespace spmvlab
