#include <omp.h>

#include <complex>
#include <cstdlib>

extern "C" {
#include <GraphBLAS.h>
}

#include "experiments/peers/peer.hpp"
#include "kernels/core/parallel.hpp"

namespace spmvlab::peers {
namespace {

/// A copy that GraphBLAS may take over and free.
template <class To, class From>
To* given_away(const From* values, int64_t count) {
  auto* copy = static_cast<To*>(std::malloc(count * sizeof(To)));
  if (copy == nullptr) throw std::bad_alloc();
  std::copy_n(values, count, copy);
  return copy;
}

class GraphBlas {
 public:
  static constexpr const char* kName = "graphblas";
  static constexpr const char* kSummary = "SuiteSparse:GraphBLAS, on full vectors with a PLUS accumulator";
  static constexpr const char* const* kSettings = nullptr;
  static constexpr bool kDistributed = false;

  GraphBlas(const Matrix& a, std::string_view) : rows_(a.rows), cols_(a.cols) {
    require_entries(a);
    static const GrB_Info started = GrB_init(GrB_NONBLOCKING);
    check(started, "GrB_init");
    check(GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, omp_get_max_threads()), "GxB_Global_Option_set");
    // By default it starts a thread for each 64K entries, which is meant for cold threads and leaves ours idle.
    check(GxB_Global_Option_set(GxB_GLOBAL_CHUNK, 8192.0), "GxB_Global_Option_set");

    const int64_t nnz = a.row_start[a.rows];
    const bool one_value = Dictionary(1).add(a.val, nnz);
    const int64_t values = one_value ? 1 : nnz;
    auto* start = given_away<GrB_Index>(a.row_start, a.rows + 1);
    auto* col = given_away<GrB_Index>(a.col, nnz);
    void* val = given_away<double>(a.val, values);
    check(GrB_Matrix_new(&a_, GrB_FP64, rows_, cols_), "GrB_Matrix_new");
    check(GxB_Matrix_pack_CSR(a_, &start, &col, &val, 8 * (rows_ + 1), 8 * nnz, 8 * values, one_value, false, nullptr),
          "GxB_Matrix_pack_CSR");
    check(GrB_Vector_new(&x_, GrB_FP64, cols_), "GrB_Vector_new");
    check(GrB_Vector_new(&y_, GrB_FP64, rows_), "GrB_Vector_new");
    bytes_ = 8 * (rows_ + 1 + nnz + values);
  }
  GraphBlas(const GraphBlas&) = delete;
  GraphBlas& operator=(const GraphBlas&) = delete;
  ~GraphBlas() {
    GrB_Vector_free(&y_);
    GrB_Vector_free(&x_);
    GrB_Matrix_free(&a_);
  }

  /// The vectors are lent, not copied: accumulating into a full vector works in place.
  void multiply(const double* x, double* y) {
    for_each_share(rows_, [&](Range rows) { std::fill_n(y + rows.begin, rows.size(), 0); });
    void* lent_x = const_cast<double*>(x);
    void* lent_y = y;
    GrB_Index bytes = 0;
    check(GxB_Vector_pack_Full(x_, &lent_x, 8 * cols_, false, nullptr), "GxB_Vector_pack_Full");
    check(GxB_Vector_pack_Full(y_, &lent_y, 8 * rows_, false, nullptr), "GxB_Vector_pack_Full");
    const GrB_Info status = GrB_mxv(y_, nullptr, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, a_, x_, nullptr);
    check(GxB_Vector_unpack_Full(x_, &lent_x, &bytes, nullptr, nullptr), "GxB_Vector_unpack_Full");
    check(GxB_Vector_unpack_Full(y_, &lent_y, &bytes, nullptr, nullptr), "GxB_Vector_unpack_Full");
    check(status, "GrB_mxv");
    if (lent_x != x || lent_y != y) throw std::runtime_error("GraphBLAS did not work in place");
  }

  int64_t matrix_bytes() const { return bytes_; }

 private:
  int64_t rows_;
  int64_t cols_;
  int64_t bytes_;
  GrB_Matrix a_ = nullptr;
  GrB_Vector x_ = nullptr;
  GrB_Vector y_ = nullptr;
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::GraphBlas>(); }
