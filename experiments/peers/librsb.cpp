#include <omp.h>
#include <rsb.h>

#include <memory>

#include "experiments/peers/peer.hpp"

namespace spmvlab::peers {
namespace {

class Rsb {
 public:
  static constexpr const char* kName = "librsb";
  static constexpr const char* kSummary = "librsb's recursive sparse blocks";
  static constexpr const char* kSettings[] = {"general", "symmetric", nullptr};
  static constexpr bool kDistributed = false;

  Rsb(const Matrix& a, std::string_view setting) {
    require_entries(a);
    const bool symmetric = setting == "symmetric";
    if (symmetric) require_symmetry(a);
    static const rsb_err_t started = rsb_lib_init(RSB_NULL_INIT_OPTIONS);
    check(started, "rsb_lib_init");
    const rsb_int_t threads = omp_get_max_threads();
    check(rsb_lib_set_opt(RSB_IO_WANT_EXECUTING_THREADS, &threads), "rsb_lib_set_opt");

    const Csr32 kept(a, [&](int64_t row, int64_t col) { return !symmetric || col <= row; });
    rsb_err_t status = RSB_ERR_NO_ERROR;
    a_.reset(rsb_mtx_alloc_from_csr_const(
        kept.val.data(), kept.start.data(), kept.col.data(), static_cast<int>(kept.col.size()),
        RSB_NUMERICAL_TYPE_DOUBLE, static_cast<int>(a.rows), static_cast<int>(a.cols), RSB_DEFAULT_ROW_BLOCKING,
        RSB_DEFAULT_COL_BLOCKING, RSB_FLAG_DEFAULT_RSB_MATRIX_FLAGS | (symmetric ? RSB_FLAG_LOWER_SYMMETRIC : 0),
        &status));
    check(status, "rsb_mtx_alloc_from_csr_const");
    size_t index_bytes = 0;
    check(rsb_mtx_get_info(a_.get(), RSB_MIF_INDEX_STORAGE_IN_BYTES__TO__SIZE_T, &index_bytes), "rsb_mtx_get_info");
    bytes_ = static_cast<int64_t>(index_bytes) + kept.val.bytes();
  }

  void multiply(const double* x, double* y) const {
    const double one = 1;
    const double zero = 0;
    check(rsb_spmv(RSB_TRANSPOSITION_N, &one, a_.get(), x, 1, &zero, y, 1), "rsb_spmv");
  }

  int64_t matrix_bytes() const { return bytes_; }

 private:
  std::unique_ptr<rsb_mtx_t, decltype(&rsb_mtx_free)> a_{nullptr, rsb_mtx_free};
  int64_t bytes_;
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::Rsb>(); }
