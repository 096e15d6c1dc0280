#include <omp.h>
#include <petscmat.h>

#include "experiments/peers/peer.hpp"

namespace spmvlab::peers {
namespace {

class Petsc {
 public:
  static constexpr const char* kName = "petsc";
  static constexpr const char* kSummary = "PETSc's MatMult, with its own exchange, on one thread a rank";
  static constexpr const char* kSettings[] = {"aij", "sell", nullptr};
  static constexpr bool kDistributed = true;

  Petsc(const Matrix& a, std::string_view setting) {
    if (omp_get_max_threads() > 1) throw Unsuitable("PETSc uses one thread a rank: give it a rank for each core");
    MPI_Comm ranks = *static_cast<const MPI_Comm*>(a.communicator);
    int64_t most_entries = a.row_start[a.rows];
    MPI_Allreduce(MPI_IN_PLACE, &most_entries, 1, MPI_INT64_T, MPI_MAX, ranks);
    if (most_entries > kMaxDimension) throw Unsuitable("too many entries for 32-bit row starts");
    static const int started =
        (PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr), PetscInitializeNoArguments());
    check(started, "PetscInitialize");

    const Csr32 rows(a);
    const auto own_rows = static_cast<PetscInt>(a.rows);
    const auto own_cols = static_cast<PetscInt>(a.own_cols);
    check(MatCreate(ranks, &a_), "MatCreate");
    check(MatSetSizes(a_, own_rows, own_cols, PETSC_DETERMINE, PETSC_DETERMINE), "MatSetSizes");
    check(MatSetType(a_, MATAIJ), "MatSetType");
    // Of these two, the one that does not match the number of ranks does nothing.
    check(MatSeqAIJSetPreallocationCSR(a_, rows.start.data(), rows.col.data(), rows.val.data()), "MatSeqAIJSet");
    check(MatMPIAIJSetPreallocationCSR(a_, rows.start.data(), rows.col.data(), rows.val.data()), "MatMPIAIJSet");
    if (setting == "sell") check(MatConvert(a_, MATSELL, MAT_INPLACE_MATRIX, &a_), "MatConvert");
    check(MatCreateVecs(a_, &x_, &y_), "MatCreateVecs");
  }
  Petsc(const Petsc&) = delete;
  Petsc& operator=(const Petsc&) = delete;
  ~Petsc() {
    VecDestroy(&y_);
    VecDestroy(&x_);
    MatDestroy(&a_);
  }

  void multiply(const double* x, double* y) {
    check(VecPlaceArray(x_, x), "VecPlaceArray");
    check(VecPlaceArray(y_, y), "VecPlaceArray");
    check(MatMult(a_, x_, y_), "MatMult");
    check(VecResetArray(x_), "VecResetArray");
    check(VecResetArray(y_), "VecResetArray");
  }

  /// Shared row patterns, padding and the exchange are not reported by PETSc.
  static int64_t matrix_bytes() { return -1; }

 private:
  Mat a_ = nullptr;
  Vec x_ = nullptr;
  Vec y_ = nullptr;
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::Petsc>(); }
