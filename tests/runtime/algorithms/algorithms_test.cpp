// What can be tested on one rank. tests/cli has the rest.
#include <gmock/gmock.h>

#include <numeric>

#include "kernels/core/reference.hpp"
#include "runtime/algorithms/gemm_check.hpp"
#include "runtime/algorithms/shuffle.hpp"
#include "tests/support/chi_square.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;
using testing::Optional;

const Communicator& one_rank() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_plm", "isolated", 0);
  static const MpiSession session;
  static const Communicator world;
  return world;
}

TEST(Dealing, GivesEveryIndexOnePlace) {
  for (const Dealing dealing : {Dealing{23, 3, 2}, {4, 3, 2}, {2, 5, 1}, {0, 2, 1}, {12, 2, 3}}) {
    std::vector<int64_t> places(dealing.parts);
    for (int64_t index = 0; index < dealing.count; ++index) {
      EXPECT_EQ(dealing.place(index), places[dealing.owner(index)]++);
      EXPECT_EQ(dealing.index(dealing.owner(index), dealing.place(index)), index);
    }
    for (int part = 0; part < dealing.parts; ++part) EXPECT_EQ(dealing.size(part), places[part]);
  }
}

TEST(GemmCheck, NoticesAnyOneWrongEntry) {
  constexpr int64_t kRows = 20;
  constexpr int64_t kCols = 7;
  const auto b = [](int64_t row, int64_t col) { return test_value(row * kCols + col); };
  const RowBlock a = load_rows(one_rank(), *open_source("dense:n=20"), "parallel");
  const GemmCheck check(one_rank(), a, b, kCols);
  Tile c(kRows, kCols, {1, 1}, 0, kOneBlockEach);
  c.fill([&](int64_t row, int64_t col) {
    double sum = 0;
    for (int64_t l = 0; l < kRows; ++l) sum += a.view().val[row * kRows + l] * b(l, col);
    return sum;
  });
  EXPECT_EQ(check.first_mismatch(c), std::nullopt);
  for (int64_t k = 0; k < c.values.size(); ++k) {
    const double right = c.values[k];
    for (const double wrong : {right + 1e-11, std::nan("")}) {
      c.values[k] = wrong;
      EXPECT_THAT(check.first_mismatch(c), Optional(HasSubstr("row " + std::to_string(k / kCols) + " ")));
    }
    c.values[k] = right;
  }
  std::swap(c.values[0], c.values[1]);
  EXPECT_TRUE(check.first_mismatch(c));
}

TEST(LocalShuffle, IsUniformThroughBuckets) {
  const std::vector<Item> items{0, 1, 2, 3, 4};
  for (const int buckets : {1, 2, 3}) {
    std::map<std::vector<Item>, int> counts;
    for (uint64_t key = 0; key < 24'000; ++key) {
      std::vector<Item> shuffled(items.size());
      shuffle_locally(items, shuffled.data(), buckets, key);
      ++counts[shuffled];
    }
    EXPECT_EQ(counts.size(), 120U);
    EXPECT_LT(test::chi_square(counts, 120), test::chi_square_limit(120)) << buckets;
  }
}

TEST(PermutationCheck, NoticesRepeatsStraysAndLosses) {
  std::vector<Item> items(130);
  std::iota(items.rbegin(), items.rend(), 0);
  EXPECT_EQ(why_no_permutation(one_rank(), items, 130), std::nullopt);
  EXPECT_THAT(why_no_permutation(one_rank(), items, 131), Optional(HasSubstr("130 items")));
  for (const Item wrong : {7, 130}) {
    items[0] = wrong;
    EXPECT_EQ(why_no_permutation(one_rank(), items, 130), "item 129 is missing");
  }
}

}  // namespace
}  // namespace spmvlab
