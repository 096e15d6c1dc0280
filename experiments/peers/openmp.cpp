#include <omp.h>

#include "experiments/peers/peer.hpp"
#include "kernels/core/parts.hpp"

namespace spmvlab::peers {
namespace {

class Loop {
 public:
  static constexpr const char* kName = "openmp";
  static constexpr const char* kSummary = "the CSR loop that anyone would write, with each way to share its rows";
  static constexpr const char* kSettings[] = {"static", "balanced", "dynamic", nullptr};
  static constexpr bool kDistributed = false;

  Loop(const Matrix& a, std::string_view setting) : a_(a), dynamic_(setting == "dynamic") {
    const int threads = omp_get_max_threads();
    shares_ = split_by_entries(view_of(a), {0, a.rows}, dynamic_ ? 16 * threads : threads);
    for (int thread = 0; setting == "static" && thread < threads; ++thread)
      shares_[thread] = even_share(a.rows, thread, threads);
  }

  void multiply(const double* x, double* y) const {
    if (dynamic_) {
#pragma omp parallel for schedule(dynamic)
      for (const Range rows : shares_) multiply_rows(rows, x, y);
      return;
    }
#pragma omp parallel for schedule(static) if (shares_.size() > 1)
    for (const Range rows : shares_) multiply_rows(rows, x, y);
  }

  int64_t matrix_bytes() const { return a_.bytes(); }

 private:
  void multiply_rows(Range rows, const double* x, double* y) const {
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      double sum = 0;
      for (int64_t k = a_.start[row]; k < a_.start[row + 1]; ++k) sum += a_.val[k] * x[a_.col[k]];
      y[row] = sum;
    }
  }

  Csr32 a_;
  bool dynamic_;
  std::vector<Range> shares_;
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::Loop>(); }
