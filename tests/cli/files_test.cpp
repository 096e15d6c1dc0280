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
  for (const char* mapping : {"cannon", "fox"}) {
    spmvlab({"multiply", "a.mtx", "--x", "x.mtx", "-o", mapping, "--ranks", "9", "--mapping", mapping});
    EXPECT_EQ(read_file(dir.path() / mapping), header + "3 -2\n-4 3\n") << last.err;
  }
  spmvlab({"multiply", "a.mtx", "-o", "dense.mtx", "--mapping", "fox"});
  spmvlab({"multiply", "a.mtx", "-o", "ones.mtx"});
  spmvlab({"multiply", "a.mtx", "--x", "real.mtx", "-o", "y.mtx"});
  for (const char* name : {"dense.mtx", "ones.mtx", "y.mtx"})
    EXPECT_EQ(read_file(dir.path() / name), header + "5 -4\n3 4\n");
  EXPECT_THAT(spmvlab({"info", "a.mtx"}).out, HasSubstr("complex as real 2x2 blocks"));
  EXPECT_THAT(spmvlab({"power", "a.mtx", "--json"}).out, HasSubstr(R"("converged": true, "complex": true})"));
  EXPECT_THAT(spmvlab({"power", "dense:n=2", "--json"}).out, HasSubstr(R"("complex": false})"));
}

TEST_F(Files, VectorsMayComeThroughStandardInput) {
  const std::string header = "%%MatrixMarket matrix array real general\n2 1\n";
  const std::vector<std::string> multiply{
      "multiply", "dense:n=2,values=constant", "--x", "/dev/stdin", "-o", "y", "--ranks", "2"};
  prefix = {"sh", "-c", R"(cat x | "$0" "$@")"};
  dir.write("x", header + "5\n2\n");
  EXPECT_EQ(spmvlab(multiply).status, 0) << last.err;
  EXPECT_EQ(read_file(dir.path() / "y"), header + "3\n-3\n");
  prefix = {"sh", "-c", R"("$0" "$@" < x)"};
  dir.write("x", header + "5\ntwo\n");
  EXPECT_THAT(spmvlab(multiply).err, HasSubstr("/dev/stdin:4: the value 'two'"));
}

TEST_F(Files, NamesThatDifferOnlyOutsideUtf8AreBothRun) {
  for (const char* name : {"caf\xe8.mtx", "caf\xe9.mtx"})
    dir.write(name, "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n");
  const auto records = sweep(R"("matrices": "*.mtx", "kernels": "coo", "threads": 1, "counters": "off")");
  ASSERT_EQ(records.size(), 2U);
  EXPECT_EQ(records[1].matrix.name, records[0].matrix.name + " (2)");
  EXPECT_TRUE(records[1].ok());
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
