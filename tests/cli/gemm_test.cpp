#include <fmt/core.h>

#include "runtime/sources/dense.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kBanner = "%%MatrixMarket matrix coordinate real general\n";

using Gemm = test::Program;
using GemmOnRanks = test::WithRanks<>;

TEST_P(GemmOnRanks, VerifiesAtSizesThatDoNotDivide) {
  dir.write("tiny.mtx", std::string(kBanner) + "2 1 2\n1 1 2\n2 1 3\n");
  dir.write("wide.mtx", std::string(kBanner) + "5 1601 5\n2 1 2\n2 1601 3\n4 845 5\n5 300 1\n1 1 inf\n");
  const auto records = sweep(fmt::format(R"("workload": "gemm", "kernels": ["auto", "scalapack"], "passes": 1,
      "mapping": ["cannon", "fox"], "ranks": {}, "threads": 1, "sweeps": [{{"matrices": ["dense:n=101", "tiny.mtx"]}},
      {{"matrices": "wide.mtx", "vectors": 7, "loading": "root"}}])",
                                         GetParam()));
  ASSERT_EQ(records.size(), 3U * 3);
  for (const Record& record : records) {
    if (record.kernel == "scalapack" && record.status == "skipped") {
      EXPECT_THAT(*record.reason, HasSubstr("was not found when spmvlab was built"));
      continue;
    }
    ASSERT_EQ(record.status, "ok") << record.case_id << ": " << record.reason.value_or("");
    EXPECT_DOUBLE_EQ(*record.gflops * *record.seconds.median,
                     2e-9 * record.matrix.rows * record.matrix.cols * record.vectors);
    EXPECT_EQ(record.roofline.bound_gflops, record.roofline.peak_gflops);
  }
}

TEST_P(GemmOnRanks, MultipliesFiles) {
  dir.write("a.mtx", std::string(kBanner) + "2 4 5\n1 1 1\n1 2 2\n1 4 3\n2 3 4\n2 4 5\n");
  dir.write("x.mtx", "%%MatrixMarket matrix array real general\n4 2\n1\n2\n3\n4\n10\n20\n30\n-40\n");
  const auto product = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"multiply", "a.mtx", "-o", "y.mtx", "--ranks", std::to_string(GetParam())});
    EXPECT_EQ(spmvlab(options).status, 0) << last.err;
    const Dense y = read_dense(dir.path() / "y.mtx");
    return std::vector(y.values.begin(), y.values.end());
  };
  for (const char* mapping : {"cannon", "fox"})
    EXPECT_THAT(product({"--mapping", mapping, "--x", "x.mtx"}), ElementsAre(17, 32, -70, -80)) << mapping;
  EXPECT_THAT(product({"--mapping", "cannon"}), ElementsAre(6, 9));
}

INSTANTIATE_TEST_SUITE_P(Squares, GemmOnRanks, testing::Values(1, 4, 9));

TEST_F(Gemm, SendsWhatTheAlgorithmsSay) {
  const auto records =
      sweep(R"("workload": "gemm", "matrices": "dense:n=30", "mapping": ["cannon", "fox"], "ranks": 9, "threads": 1)");
  ASSERT_EQ(records.size(), 2U);
  constexpr int64_t kBlock = 8 * 10 * 10;
  // Rank 5 is in row 1 and column 2. Cannon skews A left by 1 and B up by 2; then each shifts twice.
  EXPECT_THAT(records[0].per_rank.at(5).bytes_to, ElementsAre(0, 0, 2 * kBlock, 0, 3 * kBlock, 0, 0, 0, kBlock));
  EXPECT_THAT(records[1].per_rank.at(5).bytes_to, ElementsAre(0, 0, 2 * kBlock, kBlock, kBlock, 0, 0, 0, 0));
  EXPECT_EQ(records[0].per_rank[5].messages_sent, 6);
}

TEST_F(Gemm, SharesAJobWithOtherWorkloadsAndItsBlocksAmongThreads) {
  const auto records = sweep(R"("workload": ["spmv", "gemm"], "kernels": "csr-scalar", "matrices": "dense:n=67",
                                "vectors": [31, 150], "threads": 4)");
  ASSERT_EQ(records.size(), 3U);
  for (const Record& record : records) EXPECT_EQ(record.status, "ok") << record.reason.value_or("");
}

TEST_F(Gemm, RefusesWhatCannotRun) {
  EXPECT_EQ(spmvlab({"multiply", "dense:n=4", "-o", "y.mtx", "--mapping", "fox", "--ranks", "6"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("the nearest are 4 and 9"));
  EXPECT_EQ(spmvlab({"power", "dense:n=4", "--mapping", "cannon"}).status, 2);
  dir.write("vast.mtx", std::string(kBanner) + "9000000 9000000 0\n");
  EXPECT_EQ(spmvlab({"multiply", "vast.mtx", "-o", "y.mtx", "--mapping", "cannon"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("GB of memory"));
}

}  // namespace
}  // namespace spmvlab
