// A config as JSON, before any key has a meaning.
#pragma once

#include <string>

#include "analysis/results/json.hpp"

namespace spmvlab {

/// Allows comments. Throws InputError, starting with `origin`, for bad syntax, a repeated key or deep nesting.
Json parse_document(const std::string& text, const std::string& origin);

/// Applies KEY=VALUE, where KEY may be dotted and VALUE is JSON or else plain text. Returns the top-level key.
std::string apply_setting(Json& document, const std::string& setting);

}  // namespace spmvlab
