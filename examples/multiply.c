/* The library in a C program:   cc multiply.c $(pkg-config --cflags --libs spmvlab) */
#include <spmvlab/spmvlab.h>
#include <stdio.h>

int main() {
  const int64_t row_start[] = {0, 0, 2, 3, 4};
  const int32_t col[] = {0, 3, 2, 1};
  const double val[] = {2, 1, 3, 4};
  const double x[] = {5, 6, 7, 8};
  double y[4];

  spmvlab_matrix* a = nullptr;
  if (spmvlab_from_csr(&a, 4, 4, row_start, col, val, "auto") != 0 || spmvlab_multiply(a, 1, x, 0, y) != 0) {
    fprintf(stderr, "%s\n", spmvlab_last_error());
    return 1;
  }
  printf("y = %g %g %g %g\nby %s\n", y[0], y[1], y[2], y[3], spmvlab_chosen(a));
  spmvlab_free(a);
  return 0;
}
