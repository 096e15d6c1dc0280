#pragma once

#include <memory>
#include <string>

#include "runtime/sources/source.hpp"

namespace spmvlab {

/// Reads and checks the header only. Throws InputError.
std::unique_ptr<Source> open_file(const std::string& path);

}  // namespace spmvlab
