/* A kernel of your own. Build it, and race it against ours:
 *   cc -O3 -fopenmp -shared -fPIC $(pkg-config --cflags spmvlab) plugin.c -o my-csr.so
 *   spmvlab bench stencil7:n=100 --set plugins=my-csr.so
 */
#include <spmvlab/plugin.h>
#include <stdlib.h>

/* The place to convert the matrix. This kernel keeps it as it is. */
static int prepare(const spmvlab_plugin_matrix* a, [[maybe_unused]] const char* setting, void** state,
                   const char** reason) {
  *reason = "out of memory";
  *state = malloc(sizeof *a);
  if (*state == nullptr) return SPMVLAB_PLUGIN_FAILED;
  *(spmvlab_plugin_matrix*)*state = *a;
  return SPMVLAB_PLUGIN_OK;
}

static int multiply(void* state, const double* x, double* y) {
  const spmvlab_plugin_matrix* a = state;
#pragma omp parallel for
  for (int64_t row = 0; row < a->rows; ++row) {
    double sum = 0;
    for (int64_t k = a->row_start[row]; k < a->row_start[row + 1]; ++k) sum += a->val[k] * x[a->col[k]];
    y[row] = sum;
  }
  return SPMVLAB_PLUGIN_OK;
}

static int64_t matrix_bytes(const void* state) {
  const spmvlab_plugin_matrix* a = state;
  return 12 * a->row_start[a->rows] + 8 * (a->rows + 1);
}

const spmvlab_plugin* spmvlab_plugin_entry() {
  static const spmvlab_plugin plugin = {SPMVLAB_PLUGIN_ABI, "my-csr", "an example", 0, nullptr, prepare,
                                        multiply,           free,     matrix_bytes};
  return &plugin;
}
