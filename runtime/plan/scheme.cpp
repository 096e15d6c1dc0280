#include "runtime/plan/scheme.hpp"

namespace spmvlab {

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
