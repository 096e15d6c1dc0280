#pragma once

#include <gmock/gmock.h>
#include <omp.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "kernels/core/error.hpp"
#include "runtime/sources/source.hpp"
#include "tests/support/files.hpp"

namespace spmvlab::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

inline Csr load(const std::string& spec_or_path) { return open_source(spec_or_path)->read_all(); }

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline std::string load_error(const std::string& spec_or_path) {
  return refusal([&] { load(spec_or_path); });
}

template <class T>
bool same_bits(const Buffer<T>& a, const Buffer<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.bytes()) == 0;
}

inline bool same_bits(const Csr& a, const Csr& b) {
  return a.cols == b.cols && same_bits(a.start, b.start) && same_bits(a.col, b.col) && same_bits(a.val, b.val);
}

inline std::vector<double> listed(const Buffer<double>& values) { return {values.begin(), values.end()}; }

inline std::vector<double> multiply(const Csr& a, const std::vector<double>& x) {
  std::vector<double> y(a.rows);
  for (int64_t row = 0; row < a.rows; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) y[row] += a.val[k] * x[a.col[k]];
  return y;
}

inline std::vector<double> row_sums(const Csr& a) { return multiply(a, std::vector<double>(a.cols, 1)); }

/// Reads `source` in uneven ranges, each on another number of threads, and compares them with the whole.
inline void expect_ranges_match_whole(const Source& source) {
  const Csr whole = source.read_all();
  const int64_t edges[] = {0, 0, whole.rows / 7, whole.rows / 2, whole.rows};
  const int threads = omp_get_max_threads();
  for (int r = 1; r <= 4; ++r) {
    omp_set_num_threads(5 - r);
    const Range rows{edges[r - 1], edges[r]};
    EXPECT_TRUE(same_bits(source.read(rows), copy_rows(whole.view(), rows))) << "from row " << rows.begin;
  }
  omp_set_num_threads(threads);
}

}  // namespace spmvlab::test
