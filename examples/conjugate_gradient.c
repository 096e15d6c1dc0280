/* The library inside a solver: conjugate gradients for the 5-point Laplacian on a square grid.
 *   cc conjugate_gradient.c $(pkg-config --cflags --libs spmvlab) -lm
 * cmake/ and meson/ build it too. */
#include <math.h>
#include <spmvlab/spmvlab.h>
#include <stdio.h>
#include <stdlib.h>

constexpr int kSide = 200;
constexpr int kRows = kSide * kSide;
constexpr int kMostIterations = 2000;

static void check(int status) {
  if (status == 0) return;
  fprintf(stderr, "%s\n", spmvlab_last_error());
  exit(1);
}

static spmvlab_matrix* laplacian() {
  static int64_t row_start[kRows + 1];
  static int32_t col[5 * kRows];
  static double val[5 * kRows];
  int64_t k = 0;
  for (int32_t row = 0; row < kRows; row_start[++row] = k) {
    const int32_t across = row % kSide;
    const int32_t around[] = {row - kSide, across > 0 ? row - 1 : -1, row, across + 1 < kSide ? row + 1 : -1,
                              row + kSide};
    for (int n = 0; n < 5; ++n) {
      if (around[n] < 0 || around[n] >= kRows) continue;
      col[k] = around[n];
      val[k++] = around[n] == row ? 4 : -1;
    }
  }
  /* Told about how many products will come, auto tunes only as long as they repay. */
  spmvlab_matrix* a = nullptr;
  check(spmvlab_from_csr(&a, kRows, kRows, row_start, col, val, "auto:calls=500"));
  return a;
}

static double dot(const double* u, const double* v) {
  double sum = 0;
  for (int i = 0; i < kRows; ++i) sum += u[i] * v[i];
  return sum;
}

int main() {
  static double b[kRows];
  static double x[kRows];
  static double residual[kRows];
  static double direction[kRows];
  static double product[kRows];
  for (int i = 0; i < kRows; ++i) b[i] = residual[i] = direction[i] = 1;
  spmvlab_matrix* a = laplacian();

  const double first = dot(b, b);
  int iterations = 0;
  for (double now = first; now > 1e-20 * first && iterations < kMostIterations; ++iterations) {
    check(spmvlab_multiply(a, 1, direction, 0, product));
    const double step = now / dot(direction, product);
    for (int i = 0; i < kRows; ++i) {
      x[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    const double before = now;
    now = dot(residual, residual);
    for (int i = 0; i < kRows; ++i) direction[i] = residual[i] + now / before * direction[i];
  }

  check(spmvlab_multiply(a, -1, x, 1, b)); /* b - A x, the true residual */
  const double left = sqrt(dot(b, b) / first);
  printf("%d iterations, relative residual %.1e, by %s\n", iterations, left, spmvlab_chosen(a));
  spmvlab_free(a);
  return left < 1e-8 ? 0 : 1;
}
