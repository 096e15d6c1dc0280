#pragma once

#include <string>

#include "runtime/sources/files/formats.hpp"

namespace spmvlab {

/// Where in a file its matrix is, and what reads it.
struct Recognized {
  Location location;
  OpenReader open;
};

/// Goes by the file's content. Throws InputError if that is of no known format.
Recognized recognize(const std::string& path);

}  // namespace spmvlab
