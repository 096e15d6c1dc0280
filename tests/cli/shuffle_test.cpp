#include <algorithm>
#include <iterator>
#include <numeric>
#include <sstream>

#include "tests/cli/program.hpp"
#include "tests/support/chi_square.hpp"

namespace spmvlab {
namespace {

using Permutation = std::vector<int>;

class Shuffling : public test::Program {
 protected:
  /// The lines of the output, each of which must be a permutation.
  std::vector<Permutation> shuffle(int items, std::vector<std::string> options) {
    options.insert(options.begin(), {"shuffle", std::to_string(items)});
    EXPECT_EQ(spmvlab(options).status, 0) << last.err;
    Permutation identity(items);
    std::ranges::iota(identity, 0);
    std::vector<Permutation> all;
    std::istringstream lines(last.out);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      Permutation sorted = all.emplace_back(std::istream_iterator<int>(words), std::istream_iterator<int>());
      std::ranges::sort(sorted);
      EXPECT_TRUE(sorted == identity);
      EXPECT_EQ(std::ranges::count(line, ' '), std::max(items - 1, 0));
    }
    return all;
  }
};

TEST_F(Shuffling, MakesAllPermutationsEquallyLikely) {
  for (const auto& [items, permutations] : {std::pair{4, 24}, {5, 120}}) {
    for (const char* ranks : {"2", "3"}) {
      std::map<Permutation, int> counts;
      for (const Permutation& one : shuffle(items, {"--ranks", ranks, "--count", std::to_string(30 * permutations)}))
        ++counts[one];
      EXPECT_EQ(std::ssize(counts), permutations);
      EXPECT_LT(test::chi_square(counts, permutations), test::chi_square_limit(permutations))
          << items << " items on " << ranks << " ranks";
    }
  }
}

TEST_F(Shuffling, DependsOnTheSeedButNotOnTheThreads) {
  constexpr int kItems = 600'001;  // several buckets, and several pieces of output, on each rank
  const auto drawn = [&](const char* seed, const char* threads) {
    return shuffle(kItems, {"--ranks", "2", "--seed", seed, "--threads", threads}).at(0);
  };
  const Permutation first = drawn("7", "1");
  EXPECT_TRUE(first == drawn("7", "2"));
  EXPECT_FALSE(first == drawn("8", "1"));
  int rises = 0;
  for (int i = 1; i < kItems; ++i) rises += first[i] > first[i - 1] ? 1 : 0;
  EXPECT_NEAR(rises, kItems / 2.0, 4 * std::sqrt(kItems / 12.0));
}

TEST_F(Shuffling, TakesFewerItemsThanRanks) {
  for (const int items : {0, 1, 2}) EXPECT_EQ(shuffle(items, {"--ranks", "3", "--count", "4"}).size(), 4U);
  EXPECT_EQ(shuffle(3, {"--count", "0"}).size(), 0U);
}

TEST_F(Shuffling, RefusesBadNumbers) {
  for (const char* items : {"ten", "2000000001", "1.5"}) {
    EXPECT_EQ(spmvlab({"shuffle", items}).status, 2);
    EXPECT_THAT(last.err, testing::HasSubstr("N must be a whole number from 0 to 2000000000"));
  }
}

TEST_F(Shuffling, IsAWorkloadWithoutFlops) {
  const auto records =
      sweep(R"("workload": "shuffle", "items": [0, 300000], "ranks": [1, 3], "threads": 1, "passes": 1)");
  ASSERT_EQ(records.size(), 4U);
  for (const Record& record : records) {
    ASSERT_EQ(record.status, "ok") << record.reason.value_or("");
    EXPECT_GT(record.seconds.median, 0);
    EXPECT_FALSE(record.gflops || record.intensity.format || record.roofline.efficiency);
  }
  for (const Record::Rank& rank : records[3].per_rank) EXPECT_NEAR(*rank.bytes_sent, 4 * 100'000 * 2 / 3.0, 10'000);
}

}  // namespace
}  // namespace spmvlab
