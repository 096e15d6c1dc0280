// ScaLAPACK is column-major, so it takes each tile for one of the transposed matrix, on the transposed grid, and
// computes C' = B' A'.
#include "experiments/peers/scalapack.hpp"

#include <algorithm>
#include <array>

// NOLINTBEGIN(readability-identifier-naming): ScaLAPACK has no header
extern "C" {
int Csys2blacs_handle(MPI_Comm ranks);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridexit(int context);
void pdgemm_(const char* transpose_a, const char* transpose_b, const int* m, const int* n, const int* k,
             const double* alpha, const double* a, const int* a_row, const int* a_col, const int* a_descriptor,
             const double* b, const int* b_row, const int* b_col, const int* b_descriptor, const double* beta,
             double* c, const int* c_row, const int* c_col, const int* c_descriptor);
}
// NOLINTEND(readability-identifier-naming)

namespace spmvlab::peers {
namespace {

void open_grid(Pdgemm& product) {
  const int handle = Csys2blacs_handle(product.ranks);
  product.context = handle;
  Cblacs_gridinit(&product.context, "Column", product.grid_cols, product.grid_rows);
  Cfree_blacs_system_handle(handle);
}

void multiply(const Pdgemm& product) {
  const auto describe = [&](const Pdgemm::Matrix& matrix) {
    constexpr int kDense = 1;
    return std::array{kDense,
                      product.context,
                      matrix.cols,
                      matrix.rows,
                      product.run,
                      product.run,
                      0,
                      0,
                      std::max(matrix.tile_width, 1)};
  };
  const auto& [a, b, c] = std::array{product.a, product.b, product.c};
  const int first = 1;
  const double one = 1;
  const double zero = 0;
  pdgemm_("N", "N", &c.cols, &c.rows, &a.cols, &one, b.tile, &first, &first, describe(b).data(), a.tile, &first, &first,
          describe(a).data(), &zero, c.tile, &first, &first, describe(c).data());
}

}  // namespace

const Scalapack* spmvlab_scalapack() {
  static const Scalapack functions{open_grid, multiply,
                                   [](const Pdgemm& product) { Cblacs_gridexit(product.context); }};
  return &functions;
}

}  // namespace spmvlab::peers
