// Which axes apply to each workload, and their defaults.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/config/config.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {

/// The kernels of `gemm`, which multiply no sparse matrix and so are in no catalog.
constexpr const char* kBlasKernel = "blas";
constexpr const char* kScalapackKernel = "scalapack";
inline bool is_gemm_kernel(const std::string& spec) { return spec == kBlasKernel || spec == kScalapackKernel; }

/// For `vectors`: as many as the matrix has columns.
constexpr int kAsManyAsColumns = 0;

std::vector<std::string> workload_names();

/// The axes of one workload: its defaults where `axes` names nothing, and one value where an axis does not apply.
/// `usual_kernels` are the default of a workload that has none of its own.
Axes axes_of(const std::string& workload, Axes axes, const std::vector<std::string>& usual_kernels);

/// Why the case that `record` names has no meaning for a matrix of this shape, if it has none.
std::optional<std::string> why_meaningless(const Record& record, const Shape& shape);

}  // namespace spmvlab
