/* libspmvlab: sparse matrix-vector products in double precision. Link with `pkg-config --cflags --libs spmvlab`.
 *
 * Functions that return int give 0 on success. Otherwise spmvlab_last_error says why, and the matrix is as it was.
 * Vectors need no alignment or padding, and nothing outside them is touched. The library runs on the caller's OpenMP
 * threads, and never pins, prints or exits. Any number of threads may multiply by one matrix at once. */
#ifndef SPMVLAB_SPMVLAB_H
#define SPMVLAB_SPMVLAB_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spmvlab_matrix spmvlab_matrix;

/* Copies what it needs. Indices start at 0; columns may be unsorted or repeated. kernel is a spec, NULL for "auto". */
int spmvlab_from_csr(spmvlab_matrix** out, int64_t rows, int64_t cols, const int64_t* row_start, const int32_t* col,
                     const double* val, const char* kernel);

/* y = alpha A x + beta y, in the caller's own numbering. With beta = 0, y is only written. x and y must not overlap. */
int spmvlab_multiply(spmvlab_matrix* a, double alpha, const double* x, double beta, double* y);

/* The same for k vectors; X and Y are row-major if row_major is not 0, with leading dimensions ldx and ldy. */
int spmvlab_multiply_block(spmvlab_matrix* a, int64_t k, int row_major, double alpha, const double* x, int64_t ldx,
                           double beta, double* y, int64_t ldy);

/* New values for the arrays first given. Encodes again if they break a symmetry or a dictionary.
 * No other thread may use the matrix meanwhile. */
int spmvlab_update_values(spmvlab_matrix* a, const int64_t* row_start, const int32_t* col, const double* val);

/* The spec that builds the same operator with no tuning, and why "auto" chose it (else ""). Both last until the matrix
 * is updated or freed. */
const char* spmvlab_chosen(const spmvlab_matrix* a);
const char* spmvlab_why(const spmvlab_matrix* a);

void spmvlab_free(spmvlab_matrix* a);

/* Of the calling thread's latest failure. */
const char* spmvlab_last_error(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */
#endif
