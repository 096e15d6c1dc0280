#include "runtime/plan/scheme.hpp"

#include <algorithm>
#include <cmath>

namespace spmvlab {

std::vector<std::string> all_mapping_names() {
  std::vector<std::string> names = mapping_names();
  std::ranges::copy(gemm_mapping_names(), std::back_inserter(names));
  return names;
}

bool is_gemm_mapping(const std::string& mapping) { return std::ranges::contains(gemm_mapping_names(), mapping); }

std::optional<std::string> why_no_square_grid(int ranks) {
  const auto side = static_cast<int64_t>(std::sqrt(ranks));
  if (side * side == ranks) return std::nullopt;
  return "needs a square number of ranks, not " + std::to_string(ranks) + "; the nearest are " +
         std::to_string(side * side) + " and " + std::to_string((side + 1) * (side + 1));
}

std::optional<std::string> why_meaningless(const std::string& workload, const std::string& mapping,
                                           const std::string& partition, const Shape& shape) {
  if (workload == "power" && shape.rows != shape.cols) return "the power method needs a square matrix";
  if (partition == "graph") {
    if (!keeps_rows(mapping)) return "the graph partition deals out rows, so it needs the halo or the row mapping";
    if (shape.rows != shape.cols) return "the graph partition needs a square matrix";
    if (2 * shape.estimated_nnz > kMaxDimension || shape.rows > kMaxDimension)
      return "the graph is too large for METIS's 32-bit indices";
  }
  if (partition == "rows" && mapping == "arbitrary") return "the arbitrary mapping deals out entries, not rows";
  if (partition == "weighted" && mapping == kOwnMapping)
    return "a kernel's own exchange hides how fast each rank computes";
  const bool whole_x = mapping == "row" || mapping == "arbitrary";
  const bool whole_y = mapping == "column" || mapping == "arbitrary";
  if ((whole_x && shape.cols > kMaxDimension) || (whole_y && shape.rows > kMaxDimension))
    return "each rank would hold a whole vector of 2^31 or more entries";
  return std::nullopt;
}

}  // namespace spmvlab
