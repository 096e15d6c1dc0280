#include "experiments/config/document.hpp"

#include <fmt/core.h>

#include <set>

#include "kernels/core/error.hpp"

namespace spmvlab {

Json parse_document(const std::string& text, const std::string& origin) {
  constexpr int kDeepest = 16;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw InputError(origin + ": the file is in UTF-16; save it as UTF-8");
  std::vector<std::set<std::string>> keys;  // of each open object
  const auto inspect = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kDeepest) throw InputError(fmt::format("{}: nested more than {} deep", origin, kDeepest));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second)
      throw InputError(fmt::format("{}: the key {} is given twice", origin, parsed.dump()));
    // A path or a message would end there.
    if (parsed.is_string() && parsed.get_ref<const std::string&>().contains('\0'))
      throw InputError(fmt::format("{}: the text {} holds a NUL character", origin, parsed.dump().substr(0, 100)));
    return true;
  };
  try {
    return Json::parse(text, inspect, true, true);
  } catch (const Json::exception& error) {
    const std::string message = error.what();  // "[json.exception.KIND] parse error at line 3, column 7: ..."
    throw InputError(origin + ": " + message.substr(message.find("] ") + 2, 300));
  }
}

std::string apply_setting(Json& document, const std::string& setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) throw InputError("--set " + setting + ": expected KEY=VALUE");
  const std::string key = setting.substr(0, equals);
  const std::string value = setting.substr(equals + 1);
  const size_t dot = key.find('.');
  Json* place = &document[key.substr(0, dot)];
  if (dot != std::string::npos) {
    if (!place->is_object()) *place = Json::object();
    place = &(*place)[key.substr(dot + 1)];
  }
  const bool is_json = value.starts_with('[') || value.starts_with('{') || Json::accept(value);
  *place = is_json ? parse_document(value, "--set " + key) : Json(value);
  return key.substr(0, dot);
}

}  // namespace spmvlab
