// The values of a config's keys. Each function throws InputError for a value that it cannot take.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiments/config/config.hpp"
#include "experiments/config/document.hpp"

namespace spmvlab {

std::string text_of(const Json& value);
std::string name_of(const Json& value, const std::string& what, const std::vector<std::string>& valid);
double number_of(const Json& value, double least, double most);
int whole_number_of(const Json& value, int least, int most);
int64_t item_count_of(const Json& value);
/// A number of ranks or threads, or "all".
int count_of(const Json& value);
RankCount ranks_of(const Json& value);
std::string cores_of(const Json& value);
std::string host_of(const Json& value);
/// A list of words, text that is split at spaces, or {"command": ..., "flags": ...} of those.
std::vector<std::string> launcher_of(const Json& value);
std::string pinning_of(const Json& value);

/// A spec, or all those that an object's lists make.
std::vector<std::string> specs_of(const Json& value);
/// Generators' specs, or the files that a path or a pattern names, relative to `folder`.
std::vector<std::string> matrices_of(const Json& value, const std::filesystem::path& folder);

/// The items of a list, which must not be empty, or else the value itself.
std::vector<Json> items_of(const Json& value);

}  // namespace spmvlab
