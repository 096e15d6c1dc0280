#include "experiments/config/values.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <cmath>
#include <iomanip>
#include <sstream>

#include "experiments/config/config.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/spec.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

[[noreturn]] void expected(const std::string& what, const Json& value) {
  throw InputError("expected " + what + ", found " + json_text(value).substr(0, 80));
}

/// JSON has one kind of number, so 1e6 is as whole as 1000000.
bool is_whole(const Json& value) {
  return value.is_number() && std::trunc(value.get<double>()) == value.get<double>() &&
         std::abs(value.get<double>()) < 9e18;
}

int64_t whole_within(const Json& value, int64_t least, int64_t most) {
  if (!is_whole(value) || value < least || value > most)
    expected(fmt::format("a whole number from {} to {}", least, most), value);
  return value;
}

std::vector<std::string> files_matching(const std::filesystem::path& folder, const std::string& pattern) {
  std::string literal_folder;
  for (const char letter : folder.string()) {
    if (std::string_view("*?[\\").contains(letter)) literal_folder += '\\';
    literal_folder += letter;
  }
  glob_t found{};
  glob((std::filesystem::path(literal_folder) / pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) throw InputError("no file matches " + (folder / pattern).string());
  return files;
}

}  // namespace

std::string text_of(const Json& value) {
  if (!value.is_string()) expected("text", value);
  return value;
}

std::string name_of(const Json& value, const std::string& what, const std::vector<std::string>& valid) {
  if (!value.is_string()) expected("one of " + join(valid, ", "), value);
  return known_name(what, value, valid);
}

double number_of(const Json& value, double least, double most) {
  if (!value.is_number() || value < least || value > most)
    expected(fmt::format("a number from {:g} to {:g}", least, most), value);
  return value;
}

int whole_number_of(const Json& value, int least, int most) {
  return static_cast<int>(whole_within(value, least, most));
}

int64_t item_count_of(const Json& value) { return whole_within(value, 0, kMostItems); }

int count_of(const Json& value) {
  if (value == "all") return kAll;
  if (!value.is_number()) expected("a whole number or \"all\"", value);
  return whole_number_of(value, 1, kMostRanksOrThreads);
}

RankCount ranks_of(const Json& value) {
  if (!value.is_object()) return {count_of(value)};
  if (value.size() != 1) expected(R"({"per_node": N} or {"per_numa": N})", value);
  const bool per_node = name_of(value.begin().key(), "key", {"per_node", "per_numa"}) == "per_node";
  return {count_of(value.front()), per_node ? RankCount::Per::node : RankCount::Per::numa};
}

std::string cores_of(const Json& value) {
  return value.is_number() ? std::to_string(whole_number_of(value, 0, 63))
                           : name_of(value, "kind of core", {"all", "fast", "slow"});
}

std::string host_of(const Json& value) {
  std::string name = text_of(value);
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; };
  if (name.empty() || name[0] == '-' || !std::ranges::all_of(name, allowed))
    expected("a host's name or address", value);
  return name;
}

std::vector<std::string> launcher_of(const Json& value) {
  std::vector<std::string> words;
  if (value.is_object()) {
    for (const auto& [key, ignored] : value.items()) name_of(key, "key", {"command", "flags"});
    words = launcher_of(value.value("command", Json("mpirun")));
    if (value.contains("flags") && !value["flags"].empty())
      std::ranges::copy(launcher_of(value["flags"]), std::back_inserter(words));
  } else if (value.is_string()) {
    std::istringstream in(text_of(value));
    for (std::string word; in >> std::quoted(word);) words.push_back(word);
  } else {
    for (const Json& word : items_of(value)) words.push_back(text_of(word));
  }
  if (words.empty()) expected("a command", value);
  return words;
}

std::string pinning_of(const Json& value) {
  if (!value.is_object()) return Pinning::parse(text_of(value)).str();
  for (const auto& [key, ignored] : value.items()) name_of(key, "key", {"cpus"});
  if (value.empty()) expected(R"({"cpus": [...]})", value);
  std::vector<std::string> cpus;
  for (const Json& cpu : items_of(value["cpus"])) cpus.push_back(std::to_string(whole_number_of(cpu, 0, 1 << 20)));
  return Pinning::parse("cpus:" + join(cpus, ",")).str();
}

std::vector<std::string> specs_of(const Json& value) {
  if (value.is_string()) return {value};
  if (!value.is_object() || !value.contains("name")) expected(R"(a spec, or an object with a "name")", value);
  std::vector<Spec> specs{Spec::parse(text_of(value["name"]))};
  for (const auto& [key, settings] : value.items()) {
    if (key == "name") continue;
    const std::vector<Json> items = items_of(settings);
    if (specs.size() * items.size() > kMostCases) throw InputError(fmt::format("more than {} cases", kMostCases));
    std::vector<Spec> longer;
    for (Spec& spec : specs) {
      for (const Json& item : items) {
        if (!item.is_string() && !is_whole(item)) expected("text or a whole number for " + key, item);
        longer.push_back(spec.set(key, item.is_string() ? text_of(item) : std::to_string(item.get<int64_t>())));
      }
    }
    specs = std::move(longer);
  }
  std::vector<std::string> texts(specs.size());
  std::ranges::transform(specs, texts.begin(), &Spec::str);
  return texts;
}

std::vector<std::string> matrices_of(const Json& value, const std::filesystem::path& folder) {
  if (!value.is_string()) return specs_of(value);
  const std::string text = value;
  std::error_code unreadable;
  if (std::filesystem::exists(folder / text, unreadable)) return {folder / text};
  if (names_generator(text)) return {text};
  if (text.find_first_of("*?[") != std::string::npos) return files_matching(folder, text);
  return {folder / text};
}

std::vector<Json> items_of(const Json& value) {
  if (!value.is_array()) return std::vector<Json>(1, value);
  if (value.empty()) throw InputError("the list is empty");
  return {value.begin(), value.end()};
}

}  // namespace spmvlab
