#include "runtime/sources/source.hpp"

#include <algorithm>
#include <filesystem>

#include "kernels/core/error.hpp"
#include "runtime/sources/files/file_source.hpp"
#include "runtime/sources/generators.hpp"
#include "runtime/sources/generators/generated_source.hpp"

namespace spmvlab {
namespace {

std::filesystem::file_status status_of(const std::string& path) {
  std::error_code ignored;  // opening the file reports it
  return std::filesystem::status(path, ignored);
}

std::string name_in(const std::string& text) { return Spec::parse(text.substr(0, text.find(':'))).name; }

bool looks_like_path(const std::string& text) { return text.find_first_of("./") != std::string::npos; }

}  // namespace

bool names_generator(const std::string& text) {
  if (std::filesystem::is_regular_file(status_of(text))) return false;
  const std::string name = name_in(text);
  const bool sets_parameters = text.find('=', text.find(':')) != std::string::npos;
  return std::ranges::contains(generator_names(), name) || (sets_parameters && !looks_like_path(name));
}

std::unique_ptr<Source> open_source(const std::string& spec_or_path) {
  if (names_generator(spec_or_path)) return open_generator(Spec::parse(spec_or_path));
  if (!std::filesystem::exists(status_of(spec_or_path)) && !looks_like_path(spec_or_path))
    throw InputError(spec_or_path + ": no such file, and an " +
                     unknown_name("generator", name_in(spec_or_path), generator_names()));
  return open_file(spec_or_path);
}

}  // namespace spmvlab
