#include <spmvlab/spmvlab.h>

#include <functional>
#include <list>
#include <mutex>

#include "kernels/core/error.hpp"
#include "kernels/library/block_path.hpp"

struct spmvlab_matrix {
  int64_t rows;
  int64_t cols;
  spmvlab::Updatable matrix;
  spmvlab::BlockPath blocks = {};
  std::mutex mutex = {};
  std::list<spmvlab::Workspace> idle = {};  ///< one for each product that has ever run at the same time as others
};

namespace spmvlab {
namespace {

thread_local std::string last_error;

template <class Work>
int guarded(const Work& work) noexcept {
  try {
    work();
    return 0;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
  } catch (const std::exception& error) {
    last_error = error.what();
  }
  return 1;
}

void require(bool holds, const char* message) {
  if (!holds) throw InputError(message);
}

void check_vectors(const double* x, int64_t x_size, const double* y, int64_t y_size) {
  require((x != nullptr || x_size == 0) && (y != nullptr || y_size == 0), "x or y is null");
  const std::less_equal<> before;
  require(x_size == 0 || y_size == 0 || before(x + x_size, y) || before(y + y_size, x), "x and y overlap");
}

template <class Use>
void with_workspace(spmvlab_matrix& a, const Use& use) {
  std::list<Workspace> mine;
  {
    const std::scoped_lock lock(a.mutex);
    if (!a.idle.empty()) mine.splice(mine.end(), a.idle, a.idle.begin());
  }
  if (mine.empty()) mine.emplace_back();
  use(mine.front());
  const std::scoped_lock lock(a.mutex);
  a.idle.splice(a.idle.begin(), mine);
}

}  // namespace
}  // namespace spmvlab

using namespace spmvlab;

int spmvlab_from_csr(spmvlab_matrix** out, int64_t rows, int64_t cols, const int64_t* row_start, const int32_t* col,
                     const double* val, const char* kernel) {
  return guarded([&] {
    require(out != nullptr, "out is null");
    *out = nullptr;
    *out = new spmvlab_matrix{rows, cols, {{rows, cols, row_start, col, val}, kernel != nullptr ? kernel : "auto"}};
  });
}

int spmvlab_multiply(spmvlab_matrix* a, double alpha, const double* x, double beta, double* y) {
  return guarded([&] {
    require(a != nullptr, "the matrix is null");
    check_vectors(x, a->cols, y, a->rows);
    with_workspace(
        *a, [&](Workspace& workspace) { a->matrix.prepared().op->multiply({alpha, x, beta, y}, workspace, {}); });
  });
}

int spmvlab_multiply_block(spmvlab_matrix* a, int64_t k, int row_major, double alpha, const double* x, int64_t ldx,
                           double beta, double* y, int64_t ldy) {
  return guarded([&] {
    require(a != nullptr, "the matrix is null");
    require(k >= 0, "k is negative");
    require(ldx >= (row_major ? k : a->cols) && ldy >= (row_major ? k : a->rows),
            "a leading dimension is less than k (row-major) or than a vector's length (column-major)");
    if (k == 0) return;
    if (!row_major) {
      // Both lists of vectors ascend, so each need only be held against the other's next.
      for (int64_t v = 0, w = 0; v < k && w < k;) {
        check_vectors(x + v * ldx, a->cols, y + w * ldy, a->rows);
        ++(std::less<>()(x + v * ldx, y + w * ldy) ? v : w);
      }
    } else {
      // X and Y may be different columns of one array, so only their first rows are known not to overlap.
      check_vectors(x, a->cols > 0 ? k : 0, y, a->rows > 0 ? k : 0);
    }
    const Block block{a->rows, a->cols, k, row_major != 0, ldx, ldy};
    const Operator& op = a->blocks.operator_for(a->matrix, block);
    with_workspace(*a, [&](Workspace& workspace) { multiply_block(op, {alpha, x, beta, y}, block, workspace, {}); });
  });
}

int spmvlab_update_values(spmvlab_matrix* a, const int64_t* row_start, const int32_t* col, const double* val) {
  return guarded([&] {
    require(a != nullptr, "the matrix is null");
    a->matrix.update({a->rows, a->cols, row_start, col, val});
    a->blocks.forget();
  });
}

const char* spmvlab_chosen(const spmvlab_matrix* a) { return a != nullptr ? a->matrix.prepared().spec.c_str() : ""; }

const char* spmvlab_why(const spmvlab_matrix* a) { return a != nullptr ? a->matrix.prepared().why.c_str() : ""; }

void spmvlab_free(spmvlab_matrix* a) { delete a; }

const char* spmvlab_last_error() { return last_error.c_str(); }
