#include "runtime/machine/topology.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;
using testing::Optional;
using Plugins = test::Program;

TEST_F(Plugins, TheExampleIsMeasuredLikeOurOwn) {
  const auto records = sweep(R"("matrices": "mesh:n=300", "kernels": "my-csr", "ranks": 2, "threads": 1,
                                "plugins": ")" EXAMPLE_PLUGIN "\"");
  EXPECT_EQ(records.at(0).status, "ok");
  EXPECT_EQ(records[0].origin, "plugin");
  EXPECT_GT(records[0].intensity.format, 0);
}

TEST_F(Plugins, AFaultFailsItsOwnCaseAlone) {
  const auto records = sweep(R"("matrices": "stencil7:n=5", "ranks": 2, "threads": 1, "timeout_seconds": 4,
      "kernels": [{"name": "faulty", "setting": ["none", "declines", "fails", "is-wrong", "crashes-when-timed", "hangs"]}, "sell"],
      "plugins": ")" FAULTY_PLUGIN "\"",
                             1);
  const std::vector<std::pair<std::string, std::string>> expected{{"ok", ""},
                                                                  {"skipped", "as asked"},
                                                                  {"failed", "as asked"},
                                                                  {"failed", "wrong result: row 7 "},
                                                                  {"failed", "signal 11"},
                                                                  {"failed", "no progress"},
                                                                  {"ok", ""}};
  ASSERT_EQ(records.size(), expected.size());
  for (size_t i = 0; i < records.size(); ++i) {
    EXPECT_EQ(records[i].status, expected[i].first) << records[i].kernel;
    EXPECT_THAT(records[i].reason.value_or(""), HasSubstr(expected[i].second));
    EXPECT_EQ(records[i].gflops.has_value(), records[i].ok());
  }
  EXPECT_FALSE(records[0].traffic.format_bytes || records[0].roofline.efficiency) << "it does not say what it reads";
  // Workers run in the test's own folder, which tells them from any other's.
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::error_code gone;
    EXPECT_NE(std::filesystem::read_symlink(process.path() / "cwd", gone), dir.path())
        << process.path() << " is left behind";
  }
}

TEST_F(Plugins, ASlowRankIsNamedAndGetsLessByWeight) {
  if (Topology::local().cores.size() < 2) GTEST_SKIP() << "ranks that share a core have no speed of their own";
  const auto records =
      sweep(R"("matrices": "stencil27:n=20", "ranks": 2, "threads": 1, "partition": ["nnz", "weighted"],
      "kernels": "faulty:setting=slow-on-rank-1", "plugins": ")" FAULTY_PLUGIN "\"");
  EXPECT_EQ(records.at(0).balance.straggler, 1);
  EXPECT_THAT(test::read_file(dir.path() / "out/report.html"), HasSubstr("straggler"));
  EXPECT_LT(records.at(1).per_rank.at(1).nnz, records[0].per_rank.at(1).nnz);
}

TEST_F(Plugins, AFileThatIsNoneIsBadInput) {
  dir.write("text.so", "text");
  EXPECT_EQ(spmvlab({"bench", "dense:n=2", "--set", "plugins=text.so"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("text.so"));
}

class Peer : public test::Program, public testing::WithParamInterface<std::string> {};

TEST_P(Peer, VerifiesInEverySettingOrSaysHowToInstallIt) {
  const std::string axes =
      R"("matrices": "mesh:n=200,dof=3,values=symmetric", "ranks": [1, 2], "threads": 1, "passes": 1, "kernels": )";
  const auto records = sweep(axes + "\"" + GetParam() + "\"");
  if (records.at(0).status == "skipped") {
    EXPECT_THAT(records[0].reason, Optional(HasSubstr("./lab peers")));
    GTEST_SKIP() << GetParam() << " is not installed";
  }
  EXPECT_THAT(last.out, HasSubstr("best peer"));
  for (const Record& record : records) EXPECT_EQ(record.status + " " + record.origin, "ok peer");
  const std::map<std::string, std::string> settings{
      {"mkl", R"("general", "unhinted", "symmetric", "bsr", "bsr-symmetric")"},
      {"librsb", R"("general", "symmetric")"},
      {"petsc", R"("aij", "sell")"},
      {"openmp", R"("static", "balanced", "dynamic")"}};
  if (!settings.contains(GetParam())) return;
  EXPECT_THAT(records[0].chosen, testing::ElementsAre(testing::StartsWith(GetParam() + ":setting=")));
  for (const Record& record :
       sweep(axes + R"({"name": ")" + GetParam() + R"(", "setting": [)" + settings.at(GetParam()) + "]}"))
    EXPECT_TRUE(record.ok() || record.ranks > 1) << record.kernel << ": " << record.reason.value_or("");
}

INSTANTIATE_TEST_SUITE_P(All, Peer, testing::Values("mkl", "eigen", "librsb", "graphblas", "petsc", "openmp"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace spmvlab
