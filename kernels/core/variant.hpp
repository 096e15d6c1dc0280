#pragma once

#include <omp.h>

#include <functional>
#include <string>
#include <vector>

#include "kernels/core/csr.hpp"
#include "kernels/core/isa.hpp"
#include "kernels/core/operator.hpp"
#include "kernels/core/spec.hpp"
#include "kernels/core/storage.hpp"

namespace spmvlab {

/// The last-level cache that this thread uses, or a typical size if the system does not say.
int64_t last_level_cache_bytes();

/// What an operator is built for. The defaults describe the calling thread.
struct Target {
  int parts = omp_get_max_threads();
  Isa isa = usable_isa();
  int64_t last_cache_bytes = last_level_cache_bytes();
  std::function<double()> clock_seconds = omp_get_wtime;
  std::vector<double> weights = {};  ///< each part's speed; empty if they are alike
  int64_t vectors = 1;               ///< in the products to come, side by side
};

/// A row of the catalog.
struct Variant {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  /// `spec` has every parameter. Copies what it needs of `a`; throws Unsuitable, with the reason, to decline it.
  std::function<Prepared(const CsrView& a, const Spec& spec, const Target& target)> build;
  std::string format = {};  ///< the storage format that it stands for, if the size of that shows only by building it
  Isa least_isa = Isa::portable;
  Isa best_isa = Isa::avx512;  ///< it runs the best set between these two that the target allows
  /// The storage formats that it stands for, if their sizes can be counted. It takes no more memory than a few copies
  /// of `a`.
  std::function<std::vector<Storage>(const CsrView& a)> storage = {};
};

}  // namespace spmvlab
