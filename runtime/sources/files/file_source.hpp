#pragma once

#include <memory>
#include <string>

#include "runtime/sources/source.hpp"

namespace spmvlab {

/// Reads and checks the header only. Throws InputError.
std::unique_ptr<Source> open_file(const std::string& path);

constexpr const char* kComplexNote =
    "a complex matrix, taken as the equivalent real one in which a + bi is the 2x2 block [a -b; b a]";

/// Whether `source` is a file of such a matrix.
bool is_complex(const Source& source);
/// Ends the name of such a matrix.
constexpr const char* kComplexSuffix = " (complex as real 2x2 blocks)";

}  // namespace spmvlab
