// Products with several vectors, and operators that give their matrix back.
#include "kernels/core/block.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "kernels/catalog.hpp"
#include "kernels/core/breadth_first.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/pencils.hpp"
#include "kernels/core/reference.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

/// Calls `check` for random matrices that the kernel takes, on each instruction set in turn.
void for_random_operators(const std::string& spec, int count,
                          const std::function<void(const Csr&, const Operator&, std::mt19937_64&)>& check) {
  std::mt19937_64 random(5);
  for (int taken = 0; taken < count;) {
    const Csr a = test::random_matrix(random);
    const auto isa = static_cast<Isa>(taken % (static_cast<int>(usable_isa()) + 1));
    try {
      const Prepared prepared = Kernel::parse(spec).prepare(a.view(), {.parts = 1 + taken % 4, .isa = isa});
      SCOPED_TRACE(spec + ", matrix " + std::to_string(taken++));
      check(a, *prepared.op, random);
    } catch (const Unsuitable&) {
      continue;
    }
  }
}

void check_layout(const Csr& a, const Operator& op, const Block& block, double beta) {
  const bool row_major = block.row_major;
  const int64_t k = block.vectors;
  const auto at = [&](int64_t i, int64_t v, int64_t ld) { return row_major ? i * ld + v : v * ld + i; };
  constexpr double kUntouched = 77;
  Buffer<double> x((row_major ? a.cols : k) * block.ldx, NAN);
  Buffer<double> y((row_major ? a.rows : k) * block.ldy, kUntouched);
  for (int64_t v = 0; v < k; ++v) {
    for (int64_t j = 0; j < a.cols; ++j) x[at(j, v, block.ldx)] = test_value(j, v);
    for (int64_t i = 0; i < a.rows; ++i) y[at(i, v, block.ldy)] = beta == 0 ? NAN : test_value(i, 99 + v);
  }
  Workspace workspace;
  multiply_block(op, {0.5, x.data(), beta, y.data()}, block, workspace, {});

  for (int64_t v = 0; v < k; ++v) {
    std::vector<double> one(a.rows);
    for (int64_t i = 0; i < a.rows; ++i) one[i] = std::exchange(y[at(i, v, block.ldy)], kUntouched);
    const Reference reference(
        a.view(), 0.5, [&](int64_t j) { return test_value(j, v); }, beta,
        [&](int64_t i) { return test_value(i, 99 + v); });
    ASSERT_EQ(reference.first_mismatch(one.data()), std::nullopt) << "vector " << v << " of " << k;
  }
  EXPECT_EQ(std::ranges::count(y, kUntouched), y.size());
}

void check_width(const Csr& a, const Operator& op, int64_t k, std::mt19937_64& random) {
  const bool row_major = random() % 3 != 0;
  const int64_t gap = random() % 2 == 0 ? 0 : 3;
  const Block block{a.rows, a.cols, k, row_major, (row_major ? k : a.cols) + gap, (row_major ? k : a.rows) + gap};
  check_layout(a, op, block, random() % 2 == 0 ? 0 : -1.5);
}

void check_block(const Csr& a, const Operator& op, std::mt19937_64& random) {
  check_width(a, op, static_cast<int64_t>(1 + random() % (a.cols > 2000 ? 9 : 70)), random);
}

/// The 7-point stencil on a grid of 30 x 20 x 6, with the same values in the rows of a plane.
Csr grid() {
  constexpr int64_t kRows = 3600;
  std::vector<test::Entry> entries;
  for (int64_t row = 0; row < kRows; ++row) {
    entries.push_back({row, row, test_value(row / 600, 0)});
    for (const auto& [step, span] : {std::pair{1, 30}, {30, 600}, {600, 3600}})
      for (const int64_t col : {row - step, row + step})
        if (col >= 0 && col / span == row / span) entries.push_back({row, col, test_value(row / 600, step)});
  }
  return test::matrix_of(kRows, kRows, entries);
}

TEST(Block, MatchesTheReferenceAtAnyWidthAndLayout) {
  for (const char* spec :
       {"panels", "panels:from=memory,prefetch=all,shifts=no", "panels:pencil=16,prefetch=new,bundles=yes,sort=no",
        "panels:pencil=12,width=2,prefetch=all,into=l1", "panels:order=bfs,from=memory,prefetch=new,sort=near",
        "panels:window=1024,from=memory", "stencils", "stencils:from=memory,pencil=9,weave=both", "stripes",
        "stripes:rows=7", "csr-scalar", "bins", "bins:vectors=4", "bins:vectors=4,slabs=5,tile=6"})
    for_random_operators(spec, 60, check_block);
}

/// Checks each width that has a kernel of its own, and some that have none, on each instruction set.
void check_all_widths(const Csr& a, const char* spec) {
  std::mt19937_64 random(5);
  for (int isa = 0; isa <= static_cast<int>(usable_isa()); ++isa) {
    const Prepared prepared = Kernel::parse(spec).prepare(a.view(), {.parts = 2, .isa = static_cast<Isa>(isa)});
    for (const int64_t k : {1, 2, 3, 4, 8, 12, 16, 21, 32, 64}) {
      SCOPED_TRACE(std::string(spec) + ", instruction set " + std::to_string(isa));
      check_layout(a, *prepared.op, {a.rows, a.cols, k}, 0);
      check_width(a, *prepared.op, k, random);
    }
  }
}

Csr diagonals(std::span<const int64_t> offsets, bool constant) {
  constexpr int64_t kRows = 91;
  std::vector<test::Entry> entries;
  for (int64_t row = 0; row < kRows; ++row)
    for (const int64_t offset : offsets) entries.push_back({row, row + offset, test_value(constant ? 0 : row, offset)});
  return test::matrix_of(kRows, kRows + offsets.back(), entries);
}

TEST(Block, MatchesTheReferenceOnRunsOfDiagonals) {
  const std::vector<int64_t> some{0, 5, 6, 9, 10, 11, 12, 13, 20, 21, 22};
  std::vector<int64_t> in_threes(27);
  std::vector<int64_t> apart(27);
  for (int k = 0; k < 27; ++k) {
    in_threes[k] = k / 3 * 7 + k % 3;
    apart[k] = 2 * k;
  }
  for (const bool constant : {false, true}) {
    check_all_widths(diagonals(some, constant), "panels");
    for (size_t count = 1; count <= some.size(); ++count)
      check_all_widths(diagonals(std::span(some).first(count), constant), "stencils:from=memory");
    check_all_widths(diagonals(in_threes, constant), "stencils:from=memory");
    check_all_widths(diagonals(apart, constant), "stencils");
  }
}

TEST(Block, MatchesTheReferenceOnAGrid) {
  Csr a = grid();
  for (const bool varied : {false, true}) {
    for (int64_t k = 0; varied && k < a.nnz(); ++k) a.val[k] = test_value(k, 1);
    for (const char* spec : {"panels:from=memory,prefetch=new,pencil=80,width=16", "stencils:pencil=90,weave=planes",
                             "stencils:from=memory,pencil=120,weave=both"})
      check_all_widths(a, spec);
  }
}

TEST(Block, WeavesTakeRowsByTurnsFromNeighbouringLinesAndPlanes) {
  const auto rows_after = [](const char* spec, int64_t first, size_t count) {
    std::vector<int64_t> rows;
    Kernel::parse(spec).prepare(grid().view(), {.parts = 1}).op->list_entries([&](int64_t row, int64_t col, double) {
      if (row == col && rows.size() < count && (row == first || !rows.empty())) rows.push_back(row);
    });
    return rows;
  };
  EXPECT_THAT(rows_after("stencils", 632, 3), testing::ElementsAre(632, 633, 634));
  EXPECT_THAT(rows_after("stencils:weave=planes", 632, 3), testing::ElementsAre(632, 1232, 633));
  EXPECT_THAT(rows_after("stencils:weave=both", 632, 5), testing::ElementsAre(632, 662, 1232, 1262, 633));
}

TEST(Block, StencilsStoreConstantValuesOnceARun) {
  const std::vector<int64_t> offsets{0, 1, 9};
  const auto value_bytes = [&](const char* spec, bool constant) {
    return Kernel::parse(spec).prepare(diagonals(offsets, constant).view(), {.parts = 1}).op->traffic().value_bytes;
  };
  EXPECT_EQ(value_bytes("stencils", true), 8 * 3);
  EXPECT_EQ(value_bytes("stencils", false), 8 * 3 * 91);
  EXPECT_EQ(value_bytes("stencils:values=double", true), 8 * 3 * 91);
}

TEST(Block, PencilsTakeTheSamePatchOfEveryPlane) {
  const Buffer<int32_t> order = pencil_order(grid().view(), 50, 10);
  for (int k = 0; k < 300; ++k) ASSERT_EQ(order[k], k / 50 * 600 + k % 50 / 10 * 30 + k % 10) << k;
  EXPECT_EQ(order[300], 10);
}

TEST(Block, ClustersUseFewerColumnsThanLevels) {
  constexpr int kSize = 100;
  const Csr a = grid();
  const auto columns_used = [&](const Buffer<int32_t>& order) {
    std::set<std::pair<int64_t, int32_t>> used;
    for (int64_t k = 0; k < a.rows; ++k)
      for (int64_t at = a.start[order[k]]; at < a.start[order[k] + 1]; ++at) used.emplace(k / kSize, a.col[at]);
    return used.size();
  };
  const Buffer<int32_t> order = clustered_order(a.view(), kSize);
  EXPECT_EQ(std::ssize(std::set(order.begin(), order.end())), a.rows);
  EXPECT_LT(columns_used(order), columns_used(breadth_first_order(a.view())) * 9 / 10);
}

TEST(Block, CountsTheMatrixOnceOnlyForPanels) {
  const Traffic one = Traffic::reading(1000) + Traffic::storing(80);
  EXPECT_EQ(block_traffic(one, kAnyVectors, {10, 20, 4}).bytes(), 1000 + 4 * 160);
  EXPECT_EQ(block_traffic(one, 1, {10, 20, 4, false, 20, 10}).bytes(), 4 * (1000 + 160));
  EXPECT_EQ(block_traffic(one, 1, {10, 20, 4}).bytes(), 4 * (1000 + 160 + 3 * 240));
  EXPECT_EQ(block_traffic(one, 1, {10, 20, 1}).bytes(), one.bytes());
}

TEST(Block, CountsTheMatrixAndItsProductsForEachPass) {
  const Traffic one = Traffic::values(1000) + Traffic::streaming(64) + Traffic::returning(64);
  EXPECT_EQ(block_traffic(one, 4, {10, 20, 4}).bytes(), 1000 + 4 * 128);
  EXPECT_EQ(block_traffic(one, 4, {10, 20, 9}).bytes(), 3 * 1000 + 12 * 128);
}

TEST(Entries, ComeBackFromWhateverAutoMayChoose) {
  for (const char* spec :
       {"csr-scalar", "panels:order=bfs", "panels", "stripes:rows=50", "bins", "bins:tile=6", "bins:vectors=4,slabs=3",
        "stencils", "stencils:pencil=9,weave=both", "packed:from=memory,sigma=64", "packed:bands=3",
        "packed:triangles=one", "packed:order=bfs,triangles=one", "diagonals:fill=2", "diagonals:triangles=one,fill=3",
        "bcsr", "bcsr:triangles=one"}) {
    for_random_operators(spec, 40, [](const Csr& a, const Operator& op, std::mt19937_64&) {
      std::vector<test::Entry> entries;
      ASSERT_TRUE(
          op.list_entries([&](int64_t row, int64_t col, double value) { entries.push_back({row, col, value}); }));
      ASSERT_EQ(std::ssize(entries), a.nnz());
      const Csr back = test::matrix_of(a.rows, a.cols, entries);
      EXPECT_TRUE(std::ranges::equal(back.start, a.start) && std::ranges::equal(back.col, a.col) &&
                  std::ranges::equal(back.val, a.val));
    });
  }
}

}  // namespace
}  // namespace spmvlab
