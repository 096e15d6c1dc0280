#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Limits : public test::Program {
 protected:
  void limit_memory() {
    prefix = {"sh", "-c", R"(ulimit -v 500000; exec "$0" "$@")"};
    environment["OMP_NUM_THREADS"] = "1";  // each thread's stack counts
  }
};

TEST_F(Limits, AMatrixPastUlimitIsRefusedBeforeAnythingRuns) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot start under ulimit -v";
#endif
  limit_memory();
  dir.write("tall.mtx", "%%MatrixMarket matrix coordinate real general\n100000000 1 1\n1 1 1\n");
  for (const char* matrix : {"stencil27:n=130", "tall.mtx"}) {
    for (const auto& command :
         std::vector<std::vector<std::string>>{{"info", matrix}, {"bench", matrix, "--set", "ranks=1", "-o", "out"}}) {
      EXPECT_EQ(spmvlab(command).status, 2) << command[0] << ' ' << matrix;
      EXPECT_THAT(last.err, ContainsRegex("needs about [0-9.]+ .B of memory, and [0-9]+ MB are free under ulimit -v"));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(dir.path() / "out"));

  dir.write("claim.mtx", "%%MatrixMarket matrix coordinate real general\n100000 100000 2300000000\n1 1 1\n");
  EXPECT_EQ(spmvlab({"info", "claim.mtx"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("claim.mtx:2: declares 2300000000 entries"));
  EXPECT_EQ(spmvlab({"info", "stencil27:n=10"}).status, 0) << last.err;
}

TEST_F(Limits, ADryRunGivesMemoryAndTimeApartFromItsList) {
  dir.write("my.json", R"({"matrices": "dense:n=2000", "kernels": ["coo", "sell"], "stop": {"max_seconds": 290}})");
  ASSERT_EQ(spmvlab({"run", "my.json", "--dry-run"}).status, 0);
  EXPECT_THAT(last.out, testing::MatchesRegex("(spmv/[^\n]*\n){2}2 cases\n"));
  EXPECT_THAT(last.err, HasSubstr("Memory: 48 MB for the largest matrix, and about 144 MB"));
  EXPECT_THAT(last.err, HasSubstr("Time: about 10 min"));
}

}  // namespace
}  // namespace spmvlab
