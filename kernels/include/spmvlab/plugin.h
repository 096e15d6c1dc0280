/* The plug-in interface: how a shared object offers a kernel to spmvlab, which then verifies, times and reports it like
 * its own. Define spmvlab_plugin_entry, and name the shared object under "plugins" in a config. */
#ifndef SPMVLAB_PLUGIN_H
#define SPMVLAB_PLUGIN_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPMVLAB_PLUGIN_ABI 1

/* Sorted CSR with no repeated entries, counted from 0. The arrays stay valid and unchanged until release. */
typedef struct {
  int64_t rows, cols;
  const int64_t* row_start;
  const int32_t* col;
  const double* val;
  /* Only for a distributed kernel. It gets this rank's rows, with the whole matrix's columns. x and y are this rank's
   * shares: own_cols entries from first_col, and rows entries from first_row. Shares follow the order of the ranks. */
  const void* communicator; /* points to an MPI_Comm */
  int64_t first_row, first_col, own_cols;
  int64_t vectors; /* in each product to come, if the plug-in defines spmvlab_plugin_multiply_block; else 1 */
} spmvlab_plugin_matrix;

enum { SPMVLAB_PLUGIN_OK, SPMVLAB_PLUGIN_DECLINED, SPMVLAB_PLUGIN_FAILED };

typedef struct {
  int abi; /* SPMVLAB_PLUGIN_ABI */
  const char* name;
  const char* summary;
  /* 0: spmvlab's mappings do the exchange, and the kernel sees local matrices, which may be rectangular or empty.
   * 1: the kernel does its own; all its functions are collective, and must return the same status on every rank. */
  int distributed;
  /* NULL, or a NULL-terminated list. The spec "name:setting=S" picks one; plain "name" times them all and takes the
   * fastest. */
  const char* const* settings;

  /* Sets *state, or declines or fails and may point *reason at text that lasts until the next call.
   * setting is NULL if there are no settings. */
  int (*prepare)(const spmvlab_plugin_matrix* a, const char* setting, void** state, const char** reason);
  /* y = A x, on the caller's OpenMP threads, which are already pinned. y holds garbage on entry. Returns a status. */
  int (*multiply)(void* state, const double* x, double* y);
  void (*release)(void* state);
  /* The bytes of the matrix that one product reads. If NULL or negative the case has no roofline point. */
  int64_t (*matrix_bytes)(const void* state);
} spmvlab_plugin;

__attribute__((visibility("default"))) const spmvlab_plugin* spmvlab_plugin_entry(void);

/* Optional, for a local kernel under the spmm workload: Y = A X for k row-major vectors. Returns a status. Without it,
 * multiply is called for each vector. */
__attribute__((visibility("default"))) int spmvlab_plugin_multiply_block(void* state, int64_t k, const double* x,
                                                                         int64_t ldx, double* y, int64_t ldy);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
