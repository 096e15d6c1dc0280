// The peer of `gemm`. The plug-in interface is for sparse products, so this shared object has one of its own.
#pragma once

#include <mpi.h>

namespace spmvlab::peers {

/// C = A B, for row-major tiles that are dealt in runs over a grid of ranks, which are numbered row by row.
struct Pdgemm {
  struct Matrix {
    int rows, cols;  ///< of the whole
    double* tile;
    int tile_width;
  };
  MPI_Comm ranks;
  int grid_rows, grid_cols, run;
  Matrix a, b, c;
  int context = -1;  ///< set by `open`
};

/// All are collective.
struct Scalapack {
  void (*open)(Pdgemm& product);
  void (*multiply)(const Pdgemm& product);
  void (*close)(const Pdgemm& product);
};

extern "C" __attribute__((visibility("default"))) const Scalapack* spmvlab_scalapack();

}  // namespace spmvlab::peers
