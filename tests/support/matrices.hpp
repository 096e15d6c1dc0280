// Small matrices for tests.
#pragma once

#include <random>
#include <vector>

#include "kernels/core/csr.hpp"

namespace spmvlab::test {

struct Entry {
  int64_t row;
  int64_t col;
  double value;
};

/// Entries count from 0, come in any order, and are summed where they repeat.
Csr matrix_of(int64_t rows, int64_t cols, const std::vector<Entry>& entries);

/// A random mix of the structures that encodings look for: diagonals, blocks, runs, long and empty rows, far columns,
/// symmetry, and few or short values.
Csr random_matrix(std::mt19937_64& random);

}  // namespace spmvlab::test
