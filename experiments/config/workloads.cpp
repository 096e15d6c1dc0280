#include "experiments/config/workloads.hpp"

#include <algorithm>

#include "kernels/core/error.hpp"
#include "kernels/core/spec.hpp"
#include "runtime/plan/scheme.hpp"
#include "runtime/sources/ordering.hpp"

namespace spmvlab {
namespace {

using Names = std::vector<std::string>;

struct WorkloadKind {
  std::string name;
  Names applies;    ///< besides the axes of the layout
  Names mappings;   ///< the first is the default
  Names kernels;    ///< the default; if the axis does not apply, the first stands in for any that a config names
  int vectors = 1;  ///< the default

  bool has(const char* axis) const { return std::ranges::contains(applies, axis); }
};

const std::vector<WorkloadKind>& kinds() {
  // clang-format off
  static const std::vector<WorkloadKind> table{
      {"spmv",    {"matrices", "loading", "mapping", "partition", "ordering", "kernels"}, mapping_names(), {}},
      {"power",   {"matrices", "loading", "mapping", "partition", "ordering", "kernels"}, mapping_names(), {}},
      {"spmm",    {"matrices", "loading", "mapping", "partition", "ordering", "kernels", "vectors"}, mapping_names(),
                  {"csr-scalar", "panels", "auto"}, 8},
      {"gemv",    {"matrices", "loading", "mapping", "partition"}, {"row", "column", "checkerboard"}, {"dense"}},
      {"gemm",    {"matrices", "loading", "mapping", "vectors"}, gemm_mapping_names(), {kBlasKernel}, kAsManyAsColumns},
      {"shuffle", {"items"}, {"alltoall"}, {"buckets"}}};
  // clang-format on
  return table;
}

}  // namespace

std::vector<std::string> workload_names() { return names_of(kinds()); }

Axes axes_of(const std::string& workload, Axes axes, const std::vector<std::string>& usual_kernels) {
  const WorkloadKind& kind = find_named("workload", workload, kinds());
  axes.workloads = {workload};
  if (!kind.has("matrices")) axes.matrices.clear();
  if (!kind.has("items")) axes.items.clear();
  if (!kind.has("loading")) axes.loadings = Axes().loadings;
  if (!kind.has("partition")) axes.partitions = {"rows"};
  if (!kind.has("ordering")) axes.orderings = Axes().orderings;
  if (!kind.has("mapping") || axes.mappings.empty()) axes.mappings = {kind.mappings.front()};
  if (!kind.has("vectors") || axes.vectors.empty()) axes.vectors = {kind.vectors};
  if (axes.kernels.empty()) axes.kernels = kind.kernels.empty() ? usual_kernels : kind.kernels;
  if (!kind.has("kernels")) {
    for (std::string& spec : axes.kernels)
      if (Spec::parse(spec).name != kind.kernels.front() && !(workload == "gemm" && is_gemm_kernel(spec)))
        spec = kind.kernels.front();
  }
  return axes;
}

std::optional<std::string> why_meaningless(const Record& record, const Shape& shape) {
  const WorkloadKind& kind = find_named("workload", record.workload, kinds());
  if (is_gemm_kernel(record.kernel) && record.workload != "gemm")
    return record.kernel + " is a kernel of dense products (gemm, with the mapping cannon or fox)";
  if (record.mapping == kOwnMapping) {
    if (record.workload == "spmm") return "a kernel that does its own exchange takes one vector at a time";
  } else if (!std::ranges::contains(kind.mappings, record.mapping)) {
    return "the " + record.mapping + " mapping has no meaning for " + kind.name + ", which takes " +
           join(kind.mappings, ", ");
  }
  if (auto reason = why_unorderable(record.ordering, shape)) return reason;
  if (is_gemm_mapping(record.mapping))
    if (const auto reason = why_no_square_grid(record.ranks)) return record.mapping + " " + *reason;
  return why_meaningless(record.workload, record.mapping, record.partition, shape);
}

}  // namespace spmvlab
