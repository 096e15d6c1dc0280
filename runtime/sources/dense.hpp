// Blocks of vectors, as Matrix Market files.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/core/buffer.hpp"
#include "kernels/core/range.hpp"

namespace spmvlab {

struct Dense {
  int64_t rows = 0;
  int64_t cols = 0;
  Buffer<double> values;  ///< column-major
  bool complex = false;   ///< the rows are real and imaginary parts in turn, and each counts in `rows`
};

/// Reads any form that a matrix may have, also from a pipe; absent entries are 0. Throws InputError.
Dense read_dense(const std::string& path);
/// Only `rows` of vectors that must have `length` rows. For a `complex` matrix both count real and imaginary parts,
/// and the file may be real or complex.
Dense read_dense(const std::string& path, Range rows, int64_t length, bool complex = false);
/// The same, or with no `path` those rows of one vector of ones, which have no imaginary part.
Dense read_or_ones(const std::string& path, Range rows, int64_t length, bool complex);

/// The pieces of such a file, for those who write it together.
std::string dense_header(int64_t rows, int64_t cols, bool complex);
/// `first` is the row of the first value.
void format_lines(const double* values, int64_t count, int64_t first, bool complex, std::string& text);

/// Writes an array whose values read back exactly. After a failure, which throws InputError, an earlier file of that
/// name is intact.
void write_dense(const std::string& path, const Dense& dense);

}  // namespace spmvlab
