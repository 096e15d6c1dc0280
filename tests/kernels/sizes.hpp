#pragma once

#include <gtest/gtest.h>

#include "kernels/catalog.hpp"
#include "kernels/core/reference.hpp"

namespace spmvlab {

/// The bytes that the built matrix holds for each entry, once its product has been found right.
inline double bytes_an_entry(const std::string& kernel, const Csr& a, int parts = 3) {
  const Prepared prepared = Kernel::parse(kernel).prepare(a.view(), {.parts = parts});
  Buffer<double> x(a.cols);
  Buffer<double> y(a.rows);
  for (int64_t j = 0; j < a.cols; ++j) x[j] = test_value(j);
  Workspace workspace;
  prepared.op->multiply({1, x.data(), 0, y.data()}, workspace, {});
  EXPECT_EQ(Reference(a.view(), 1, [&](int64_t j) { return x[j]; }, 0, {}).first_mismatch(y.data()), std::nullopt)
      << kernel;
  return static_cast<double>(prepared.op->traffic().resident_bytes - y.bytes()) / static_cast<double>(a.nnz());
}

}  // namespace spmvlab
