// The names of the ways to spread a product over ranks, and which go together. For programs that link no MPI.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/sources/ordering.hpp"

namespace spmvlab {

/// Those of a matrix and vectors.
inline std::vector<std::string> mapping_names() { return {"halo", "row", "column", "checkerboard", "arbitrary"}; }
/// Those of two dense matrices.
inline std::vector<std::string> gemm_mapping_names() { return {"cannon", "fox"}; }
std::vector<std::string> all_mapping_names();
bool is_gemm_mapping(const std::string& mapping);

inline std::vector<std::string> partition_names() { return {"nnz", "rows", "weighted", "graph"}; }
inline std::vector<std::string> loading_names() { return {"parallel", "root"}; }

/// In the record of a kernel that does its own exchange.
constexpr const char* kOwnMapping = "own";

/// Whether each rank multiplies whole rows.
inline bool keeps_rows(const std::string& mapping) {
  return mapping == "halo" || mapping == "row" || mapping == kOwnMapping;
}

/// "needs a square number of ranks...", with the nearest, unless `ranks` is one.
std::optional<std::string> why_no_square_grid(int ranks);

/// Why this has no meaning, if it has none.
std::optional<std::string> why_meaningless(const std::string& workload, const std::string& mapping,
                                           const std::string& partition, const Shape& shape);

}  // namespace spmvlab
