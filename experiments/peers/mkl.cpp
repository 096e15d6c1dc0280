#include <dlfcn.h>
#include <mkl_service.h>
#include <mkl_spblas.h>
#include <omp.h>

#include <memory>
#include <optional>

#include "experiments/peers/peer.hpp"

namespace spmvlab::peers {
namespace {

using Handle = std::unique_ptr<sparse_matrix, decltype(&mkl_sparse_destroy)>;

/// MKL loads its code for each CPU later, and that code looks for the rest of MKL among the global symbols.
void make_symbols_global() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&make_symbols_global), &self);
  dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

/// The block size that stores the fewest bytes. Declines if even that is half as much again as CSR.
int best_block_size(const Matrix& a) {
  int best = 0;
  int64_t least_bytes = 18 * a.row_start[a.rows];
  for (int size = 2; size <= 8; ++size) {
    if (a.rows % size != 0 || a.cols % size != 0) continue;
    std::vector<int64_t> seen_in(a.cols / size, -1);
    int64_t blocks = 0;
    for (int64_t row = 0; row < a.rows; row += size)
      for (int64_t k = a.row_start[row]; k < a.row_start[row + size]; ++k)
        blocks += std::exchange(seen_in[a.col[k] / size], row) != row;
    if (const int64_t bytes = blocks * (8 * size * size + 4); bytes < least_bytes) {
      least_bytes = bytes;
      best = size;
    }
  }
  if (best == 0) throw Unsuitable("the matrix has no dense blocks");
  return best;
}

/// Turns CSR arrays into those of BSR, with row-major blocks.
void gather_blocks(Csr32& a, int size) {
  Buffer<int32_t> start((a.start.size() - 1) / size + 1, 0);
  std::vector<int32_t> col;
  for (int64_t i = 0; i + 1 < start.size(); ++i) {
    for (int32_t k = a.start[i * size]; k < a.start[(i + 1) * size]; ++k) col.push_back(a.col[k] / size);
    std::sort(col.begin() + start[i], col.end());
    col.erase(std::unique(col.begin() + start[i], col.end()), col.end());
    start[i + 1] = static_cast<int32_t>(col.size());
  }
  Buffer<double> val(std::ssize(col) * size * size, 0);
  for (int64_t row = 0; row + 1 < a.start.size(); ++row) {
    int64_t block = start[row / size];
    for (int32_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      while (col[block] != a.col[k] / size) ++block;
      val[(block * size + row % size) * size + a.col[k] % size] = a.val[k];
    }
  }
  a.start = std::move(start);
  a.col = Buffer<int32_t>::copy_of(col.data(), std::ssize(col));
  a.val = std::move(val);
}

class Mkl {
 public:
  static constexpr const char* kName = "mkl";
  static constexpr const char* kSummary = "Intel MKL's inspector-executor product";
  static constexpr const char* kSettings[] = {"general", "unhinted", "symmetric", "bsr", "bsr-symmetric", nullptr};
  static constexpr bool kDistributed = false;

  Mkl(const Matrix& a, std::string_view setting) {
    require_entries(a);
    const bool symmetric = setting.ends_with("symmetric");
    if (symmetric) require_symmetry(a);
    const int block = setting.starts_with("bsr") ? best_block_size(a) : 1;
    make_symbols_global();
    mkl_set_dynamic(0);
    mkl_set_num_threads(omp_get_max_threads());

    const auto keep = [&](int64_t row, int64_t col) { return !symmetric || col / block >= row / block; };
    Csr32& kept = arrays_.emplace(a, keep);
    const auto rows = static_cast<int>(a.rows / block);
    const auto cols = static_cast<int>(a.cols / block);
    sparse_matrix_t made = nullptr;
    if (block > 1) {
      gather_blocks(kept, block);
      check(mkl_sparse_d_create_bsr(&made, SPARSE_INDEX_BASE_ZERO, SPARSE_LAYOUT_ROW_MAJOR, rows, cols, block,
                                    kept.start.data(), kept.start.data() + 1, kept.col.data(), kept.val.data()),
            "mkl_sparse_d_create_bsr");
    } else {
      check(mkl_sparse_d_create_csr(&made, SPARSE_INDEX_BASE_ZERO, rows, cols, kept.start.data(), kept.start.data() + 1,
                                    kept.col.data(), kept.val.data()),
            "mkl_sparse_d_create_csr");
    }
    a_.reset(made);
    if (symmetric) kind_.type = SPARSE_MATRIX_TYPE_SYMMETRIC;
    if (setting == "unhinted") return;
    // Either call may answer that it has nothing to offer for this matrix, which leaves the handle usable.
    constexpr int kCalls = 1'000'000;
    if (a.vectors == 1) {
      mkl_sparse_set_mv_hint(a_.get(), SPARSE_OPERATION_NON_TRANSPOSE, kind_, kCalls);
    } else {
      mkl_sparse_set_mm_hint(a_.get(), SPARSE_OPERATION_NON_TRANSPOSE, kind_, SPARSE_LAYOUT_ROW_MAJOR,
                             static_cast<int>(a.vectors), kCalls);
    }
    mkl_sparse_optimize(a_.get());
  }

  void multiply(const double* x, double* y) const {
    check(mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, a_.get(), kind_, x, 0, y), "mkl_sparse_d_mv");
  }

  int multiply_block(int k, const double* x, int ldx, double* y, int ldy) const {
    return mkl_sparse_d_mm(SPARSE_OPERATION_NON_TRANSPOSE, 1, a_.get(), kind_, SPARSE_LAYOUT_ROW_MAJOR, x, k, ldx, 0, y,
                           ldy);
  }

  /// MKL does not say how it stores a matrix.
  static int64_t matrix_bytes() { return -1; }

 private:
  std::optional<Csr32> arrays_;
  Handle a_{nullptr, mkl_sparse_destroy};
  matrix_descr kind_{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_UPPER, SPARSE_DIAG_NON_UNIT};
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::Mkl>(); }

int spmvlab_plugin_multiply_block(void* state, int64_t k, const double* x, int64_t ldx, double* y, int64_t ldy) {
  const int status = static_cast<spmvlab::peers::Mkl*>(state)->multiply_block(
      static_cast<int>(k), x, static_cast<int>(ldx), y, static_cast<int>(ldy));
  return status == SPARSE_STATUS_SUCCESS ? SPMVLAB_PLUGIN_OK : SPMVLAB_PLUGIN_FAILED;
}
