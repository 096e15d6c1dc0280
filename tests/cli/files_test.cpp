#include "tests/cli/program.hpp"

namespace spmvlab::test {
namespace {

using Files = Program;
using testing::HasSubstr;

TEST_F(Files, ComplexMatricesTakeAndGiveComplexVectors) {
  dir.write("a.mtx", "%%MatrixMarket matrix coordinate complex hermitian\n2 2 2\n1 1 2 0\n2 1 3 4\n");
  dir.write("x.mtx", "%%MatrixMarket matrix array complex general\n2 1\n0 1\n1 0\n");
  dir.write("real.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n1\n");
  const std::string header = "%%MatrixMarket matrix array complex general\n2 1\n";
  for (const char* loading : {"parallel", "root"}) {
    spmvlab({"multiply", "a.mtx", "--x", "x.mtx", "-o", loading, "--ranks", "3", "--loading", loading});
    EXPECT_THAT(last.err, HasSubstr("2x2 block"));
    EXPECT_EQ(read_file(dir.path() / loading), header + "3 -2\n-4 3\n");
  }
  spmvlab({"multiply", "a.mtx", "-o", "ones.mtx"});
  spmvlab({"multiply", "a.mtx", "--x", "real.mtx", "-o", "y.mtx"});
  for (const char* name : {"ones.mtx", "y.mtx"}) EXPECT_EQ(read_file(dir.path() / name), header + "5 -4\n3 4\n");
  EXPECT_THAT(spmvlab({"info", "a.mtx"}).out, HasSubstr("complex as real 2x2 blocks"));
}

TEST_F(Files, ConvertReplacesAFileOnlyWhenItSucceeds) {
  const std::string header = "%%MatrixMarket matrix coordinate real general\n2 2 1\n";
  dir.write("a.mtx", header + "2 1 1.5D+03");
  dir.write("bad.mtx", header + "2 1 x");
  EXPECT_EQ(spmvlab({"convert", "a.mtx", "a.mtx"}).status, 0);
  EXPECT_EQ(spmvlab({"convert", "bad.mtx", "a.mtx"}).status, 2);
  EXPECT_EQ(read_file(dir.path() / "a.mtx"), header + "2 1 1500\n");
  EXPECT_THAT(spmvlab({"convert", "a.mtx", "a.txt"}).err, HasSubstr(".petsc"));
}

}  // namespace
}  // namespace spmvlab::test
