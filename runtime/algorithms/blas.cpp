#include "runtime/algorithms/blas.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/plan/grid.hpp"

namespace spmvlab {
namespace {

// From cblas.h, which a build without OpenBLAS lacks.
constexpr int kRowMajor = 101;
constexpr int kNoTranspose = 111;
constexpr int kOpenMpBuild = 2;
using Dgemm = void(int order, int transpose_a, int transpose_b, int m, int n, int k, double alpha, const double* a,
                   int lda, const double* b, int ldb, double beta, double* c, int ldc);

class OpenBlas {
 public:
  OpenBlas() {
    const std::string file = SPMVLAB_OPENBLAS;
    if (file.empty()) throw Unsuitable("OpenBLAS was not found when spmvlab was built; `./lab` installs it");
    // Left to itself, OpenBLAS ignores SPMVLAB_ISA, and gives a CPU that is newer than itself its oldest kernels.
    const std::string core = std::array{"Prescott", "Haswell", "SkylakeX"}[static_cast<size_t>(usable_isa())];
#ifdef __x86_64__
    setenv("OPENBLAS_CORETYPE", core.c_str(), 1);
#endif
    library_ = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library_ == nullptr) throw Unsuitable(dlerror());
    if (function<int()>("openblas_get_parallel")() != kOpenMpBuild)
      throw Unsuitable(file + " is not OpenBLAS's OpenMP build, so its threads could not be pinned");
    dgemm = function<Dgemm>("cblas_dgemm");
    if (function<char*()>("openblas_get_corename")() == core) isa = usable_isa();
  }

  static const OpenBlas& loaded() {
    static const OpenBlas blas;
    return blas;
  }

  Dgemm* dgemm;
  std::optional<Isa> isa;

 private:
  template <class Function>
  Function* function(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw Unsuitable(dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void* library_;
};

}  // namespace

std::optional<Isa> load_blas() { return OpenBlas::loaded().isa; }

// OpenBLAS's own threading shrinks the team for small blocks, and OpenMP then makes new threads, which are not pinned.
// So each thread of the whole team takes a patch of C, and inside a parallel region OpenBLAS is serial.
void multiply_blocks(GemmSize size, const double* a, int64_t a_stride, const double* b, bool add, double* c) {
  if (size.inner == 0) {
    if (!add) std::fill_n(c, size.rows * size.cols, 0.0);
    return;
  }
  constexpr int64_t kLeastSharedProducts = 1 << 16;  // OpenBLAS starts no threads for fewer either
  const int parts = size.rows * size.cols < kLeastSharedProducts / size.inner ? 1 : omp_get_max_threads();
  Grid patches = Grid::squarest(parts);
  if (size.cols > size.rows) std::swap(patches.rows, patches.cols);
  for_each_part(parts, [&, dgemm = OpenBlas::loaded().dgemm](int part) {
    const Range rows = even_share(size.rows, part / patches.cols, patches.rows);
    const Range cols = even_share(size.cols, part % patches.cols, patches.cols);
    if (rows.size() == 0 || cols.size() == 0) return;
    const auto stride = static_cast<int>(size.cols);
    dgemm(kRowMajor, kNoTranspose, kNoTranspose, static_cast<int>(rows.size()), static_cast<int>(cols.size()),
          static_cast<int>(size.inner), 1, a + rows.begin * a_stride, static_cast<int>(a_stride), b + cols.begin,
          stride, add ? 1 : 0, c + rows.begin * stride + cols.begin, stride);
  });
}

}  // namespace spmvlab
