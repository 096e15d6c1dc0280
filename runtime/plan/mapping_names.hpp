#pragma once

#include <string>
#include <vector>

namespace spmvlab {

/// The mappings that `make_mapping` knows, for programs that link no MPI.
inline std::vector<std::string> mapping_names() { return {"halo", "row"}; }

/// In the record of a kernel that does its own exchange.
constexpr const char* kOwnMapping = "own";

}  // namespace spmvlab
