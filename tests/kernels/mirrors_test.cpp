// The encodings of one triangle, on shapes that the conformance suite's matrices are too small or too tidy for.
#include <gmock/gmock.h>

#include <cmath>

#include "kernels/catalog.hpp"
#include "kernels/core/reference.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using Entries = std::vector<test::Entry>;

void add_pair(Entries& entries, int64_t row, int64_t col) {
  entries.push_back({row, col, test_value(row, col)});
  if (row != col) entries.push_back({col, row, test_value(row, col)});
}

void check_product(const Csr& a, const Operator& op, const std::vector<double>& x, double beta) {
  std::vector<double> y(a.rows);
  for (int64_t i = 0; i < a.rows; ++i) y[i] = beta == 0 ? NAN : test_value(i, 2);
  const Reference reference(a.view(), -1.5, [&](int64_t j) { return x[j]; }, beta, [&](int64_t i) { return y[i]; });
  Workspace workspace;
  op.multiply({-1.5, x.data(), beta, y.data()}, workspace, {});
  EXPECT_EQ(reference.first_mismatch(y.data()), std::nullopt);
}

/// On each instruction set, also with an Inf in x, and that the entries come back.
void check(const Csr& a, const std::string& spec, int parts) {
  for (int isa = 0; isa <= static_cast<int>(usable_isa()); ++isa) {
    SCOPED_TRACE(spec + " on " + to_string(static_cast<Isa>(isa)));
    const Prepared prepared = Kernel::parse(spec).prepare(a.view(), {parts, static_cast<Isa>(isa)});
    std::vector<double> x(a.cols);
    for (int64_t j = 0; j < a.cols; ++j) x[j] = test_value(j, 1);
    check_product(a, *prepared.op, x, 0);
    check_product(a, *prepared.op, x, 0.7);
    x[a.cols * 2 / 5] = INFINITY;
    check_product(a, *prepared.op, x, 0);

    Entries entries;
    prepared.op->list_entries([&](int64_t row, int64_t col, double value) { entries.push_back({row, col, value}); });
    ASSERT_EQ(std::ssize(entries), a.nnz());
    const Csr back = test::matrix_of(a.rows, a.cols, entries);
    EXPECT_TRUE(std::ranges::equal(back.col, a.col) && std::ranges::equal(back.val, a.val));
  }
}

TEST(Mirrors, FarDiagonalsRunEarly) {
  constexpr int64_t kRows = 27'003;
  Entries entries;
  for (int64_t row = 0; row < kRows; ++row) {
    for (const int64_t distance : {0, 1, 5900, 5901, 5903, 6000})
      if (row >= distance && (row + distance) % 7 != 0 && row / 500 % 9 != distance % 9)
        add_pair(entries, row, row - distance);
    if (row % 97 == 96) add_pair(entries, row, row - 40 - row % 50);
  }
  const Csr a = test::matrix_of(kRows, kRows, entries);
  const std::string spec = "diagonals:triangles=one,from=memory,sigma=";
  // An early window stores y, which its own window then adds to, so y does not stream.
  EXPECT_EQ(Kernel::parse(spec + "512").prepare(a.view(), {.parts = 2}).op->traffic().bypassing_bytes, 0);
  check(a, spec + "512", 2);
  check(a, spec + "1000", 1);
  check(a, spec + "4096", 2);
}

TEST(Mirrors, BlocksMayHaveHolesAndBeCutByTheEdge) {
  for (int64_t size = 2; size <= 8; ++size) {
    const int64_t rows = 300 * size - 2;
    Entries entries;
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t col = std::max<int64_t>(row - 12 * size, 0); col <= row; ++col)
        if ((row + 1) / size * ((col + 1) / size) % 3 == 0 && (row + 3 * col) % 101 != 0) add_pair(entries, row, col);
    check(test::matrix_of(rows, rows, entries), "bcsr:triangles=one,block=" + std::to_string(size), 2);
  }
}

}  // namespace
}  // namespace spmvlab
