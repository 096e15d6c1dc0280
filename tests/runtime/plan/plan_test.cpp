#include <gmock/gmock.h>

#include "runtime/plan/grid.hpp"
#include "runtime/plan/halo_split.hpp"
#include "runtime/plan/partition.hpp"
#include "runtime/plan/portrait.hpp"
#include "runtime/sources/source.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using test::matrix_of;
using testing::ElementsAre;

TEST(Partition, EvenSharesMayBeEmpty) {
  EXPECT_THAT(Partition::even(10, 3).edges, ElementsAre(0, 3, 6, 10));
  EXPECT_THAT(Partition::even(2, 4).edges, ElementsAre(0, 0, 1, 1, 2));
}

TEST(Partition, BlocksAgreeOnTheEdgesThatBalanceEntries) {
  std::vector<test::Entry> entries(12);
  for (int64_t k = 0; k < 12; ++k) entries[k] = {k < 6 ? 0 : k - 5, k, 1};
  const Csr a = matrix_of(8, 12, entries);
  const Partition goal = Partition::even(12, 2);
  EXPECT_THAT(rows_before_edges(a.view(), 0, goal), ElementsAre(0, 1, 8));
  EXPECT_THAT(rows_before_edges(copy_rows(a.view(), {0, 4}).view(), 0, goal), ElementsAre(0, 1, 4));
  EXPECT_THAT(rows_before_edges(copy_rows(a.view(), {4, 8}).view(), 9, goal), ElementsAre(0, 0, 4));
}

TEST(HaloSplit, KeepsOnlyTheRowsAndColumnsThatAreRemote) {
  for (const int64_t cols : {10, 1000}) {
    const Rows a{matrix_of(3, cols, {{0, 1, 1}, {0, 4, 2}, {0, 9, 3}, {1, 5, 4}, {2, 9, 5}})};
    const HaloSplit split = split_halo(a, {4, 7});
    EXPECT_THAT(split.ghosts, ElementsAre(1, 9));
    EXPECT_THAT(split.remote_rows, ElementsAre(0, 2));
    EXPECT_THAT(std::vector(split.remote.col.begin(), split.remote.col.end()), ElementsAre(0, 1, 1));
    EXPECT_THAT(std::vector(split.remote.val.begin(), split.remote.val.end()), ElementsAre(1, 3, 5));
    EXPECT_THAT(std::vector(split.local.start.begin(), split.local.start.end()), ElementsAre(0, 1, 2, 2));
    EXPECT_THAT(std::vector(split.local.col.begin(), split.local.col.end()), ElementsAre(0, 1));
  }
}

TEST(HaloSplit, NumbersColumnsPastThirtyTwoBits) {
  constexpr int64_t kSide = 2000;
  constexpr int64_t kPlane = kSide * kSide;
  const int64_t row = 1500 * kPlane + 7 * kSide + 7;
  const HaloSplit split = split_halo(open_source("stencil7:n=2000")->read_wide({row, row + 2}), {row, row + 2});
  EXPECT_THAT(split.ghosts, ElementsAre(row - kPlane, row - kPlane + 1, row - kSide, row - kSide + 1, row - 1, row + 2,
                                        row + kSide, row + kSide + 1, row + kPlane, row + kPlane + 1));
  EXPECT_THAT(std::vector(split.local.col.begin(), split.local.col.end()), ElementsAre(0, 1, 0, 1));
}

TEST(Partition, FollowsWeights) {
  EXPECT_THAT(balance_buckets({10, 10, 10, 10, 40}, 100, 450, {3, 1, 4}).edges, ElementsAre(0, 300, 400, 450));
}

TEST(Portrait, OfASmallMatrixIsTheMatrix) {
  Portrait portrait = portray({matrix_of(2, 3, {{0, 0, 1}, {0, 1, 1}, {0, 2, 1}, {1, 1, 1}})}, 0, {2, 3});
  portrait.trim();
  EXPECT_EQ(portrait.grid_rows, 2);
  EXPECT_THAT(portrait.cells, ElementsAre(1, 1, 1, 0, 1, 0));
  EXPECT_THAT(portrait.lengths, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(portrait.rows_of_length, ElementsAre(1, 0, 1, 0));

  Portrait nothing = portray({}, 0, {0, 5});
  nothing.trim();
  EXPECT_TRUE(nothing.cells.empty() && nothing.lengths.empty() && nothing.rows_of_length.empty());
}

TEST(Portrait, SharesAddUpToAPlainCount) {
  for (const char* spec : {"rmat:scale=13", "uniform:n=6001,row=3"}) {
    const auto source = open_source(spec);
    const Csr a = source->read_all();
    Portrait rest = portray({copy_rows(a.view(), {1000, a.rows})}, 1000, source->shape());
    const Portrait top = portray({copy_rows(a.view(), {0, 1000})}, 0, source->shape());
    for (int64_t row = 0; row < a.rows; ++row) {
      --rest.rows_of_length[std::ranges::upper_bound(top.lengths, a.view().length(row)) - top.lengths.begin() - 1];
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k)
        --rest.cells[row * 64 / a.rows * 64 + int64_t{a.col[k]} * 64 / a.cols];
    }
    for (const auto list : {&Portrait::cells, &Portrait::rows_of_length})
      for (size_t i = 0; i < (top.*list).size(); ++i) ASSERT_EQ((top.*list)[i] + (rest.*list)[i], 0) << spec;
  }
}

TEST(Portrait, PlacesColumnsPastThirtyTwoBits) {
  const auto source = open_source("stencil7:n=2000");
  const int64_t row = source->shape().rows / 64 * 48;  // first in its cell, so the plane below is in the cell before
  const Portrait portrait = portray(source->read_wide({row, row + 1}), row, source->shape());
  EXPECT_EQ(portrait.cells[48 * 64 + 47], 1);
  EXPECT_EQ(portrait.cells[48 * 64 + 48], 4);
}

TEST(Grid, IsTheSquarest) {
  for (const auto& [ranks, rows] : {std::pair{1, 1}, {6, 3}, {7, 7}, {12, 4}, {36, 6}}) {
    EXPECT_EQ(Grid::squarest(ranks).rows, rows);
    EXPECT_EQ(Grid::squarest(ranks).cols, ranks / rows);
  }
}

}  // namespace
}  // namespace spmvlab
