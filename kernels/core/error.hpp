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

std::string join(const std::vector<std::string>& words, std::string_view separator);

}  // namespace spmvlab
