#include "experiments/config/config.hpp"

#include <gmock/gmock.h>

#include "experiments/config/document.hpp"
#include "experiments/config/workloads.hpp"
#include "experiments/sweep/plan.hpp"
#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAreArray;

constexpr const char* kMatrix = "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n";

class ConfigTest : public testing::Test {
 protected:
  Config load(const std::string& text, const std::vector<std::string>& settings = {}) const {
    return load_config(dir.write("a [b]/my.json", text), settings);
  }
  std::vector<MatrixPlan> plan(const std::string& text) const {
    return plan_sweep(load(text), {{Topology::synthetic("pack:1 core:4 pu:2")}});
  }
  /// The id of each case on a 2x3 matrix and one thread, or the reason why it is skipped.
  std::vector<std::string> cases(const std::string& keys) const {
    dir.write("a [b]/m.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 2\n");
    std::vector<std::string> all;
    for (const MatrixPlan& one : plan(R"({"matrices": "m.mtx", "threads": 1, )" + keys + "}"))
      for (const Group& group : one.groups)
        for (const Record& record : group.cases) all.push_back(record.reason.value_or(record.case_id));
    return all;
  }

  test::ScratchDir dir;
};

TEST_F(ConfigTest, SweepsTheListsOfASpecObject) {
  const Config config = load(R"({"matrices": {"name": "dense", "n": [2, 1e1]}, // a comment
                                 "kernels": {"name": "sell", "sigma": [1, 256], "load": "gather"}})");
  EXPECT_THAT(config.sweeps[0].matrices, ElementsAre("dense:n=2", "dense:n=10"));
  EXPECT_THAT(config.sweeps[0].kernels, ElementsAre("sell:sigma=1,load=gather", "sell:sigma=256,load=gather"));
}

TEST_F(ConfigTest, FindsFilesBesideItselfAndNamesThemApart) {
  dir.write("a [b]/one/m.mtx", kMatrix);
  dir.write("a [b]/two/m.mtx", kMatrix);
  const auto plans = plan(R"({"matrices": ["*/m.mtx", "one/m.mtx"]})");
  ASSERT_EQ(plans.size(), 2U);
  EXPECT_THAT(plans[0].name, testing::EndsWith("one/m.mtx"));
  EXPECT_THAT(plans[1].name, testing::EndsWith("two/m.mtx"));
}

TEST_F(ConfigTest, ReadsConfigsAsPeopleSaveThem) {
  const std::string matrix = dir.write("mes données/é 1.mtx", kMatrix);
  const auto saved = [&](const std::string& start, const std::string& space, const std::string& end) {
    return load_config(dir.write("mes données/my café.json",
                                 start + "{" + end + space + R"("matrices":)" + space + R"("é *.mtx", // a comment)" +
                                     end + end + space + R"("threads": [1, 2])" + end + "} // no final newline"),
                       {});
  };
  const Config clean = saved("", " ", "\n");
  EXPECT_THAT(clean.sweeps[0].matrices, ElementsAre(matrix));
  EXPECT_THAT(clean.sweeps[0].threads, ElementsAre(1, 2));
  for (const Config& config : {saved("\xEF\xBB\xBF", " ", "\r\n"), saved("\n", "\t", "\n"), saved("", "", "\r")}) {
    EXPECT_EQ(config.text, clean.text);
    EXPECT_EQ(config.sweeps[0].matrices, clean.sweeps[0].matrices);
  }
}

TEST_F(ConfigTest, RefusesTooManyCases) {
  Json counts;
  for (int count = 1; count <= 400; ++count) counts.push_back(count);
  const Json config{{"matrices", "dense:n=2"}, {"kernels", "coo"}, {"ranks", counts}, {"threads", counts}};
  EXPECT_THAT([&] { plan(config.dump()); },
              testing::ThrowsMessage<InputError>(HasSubstr("160000 cases; a sweep may have 100000")));
}

TEST_F(ConfigTest, SettingsOverrideEverySweep) {
  const Config config = load(R"({"matrices": "dense:n=2", "sweeps": [{"threads": 3}]})",
                             {"threads=[1,2]", "stop.precision=0.5", "kernels=sell:c=16,sigma=4"});
  EXPECT_THAT(config.sweeps[0].threads, ElementsAre(1, 2));
  EXPECT_THAT(config.sweeps[0].kernels, ElementsAre("sell:c=16,sigma=4"));
  EXPECT_EQ(config.stop.precision, 0.5);
}

TEST_F(ConfigTest, MistakesNameTheFileAndThePlace) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\n\"matrices\": [\n}", "line 3"},
           {"\xFF\xFE{", "save it as UTF-8"},
           {R"({"matrices": "a.mtx\u0000b"})", "holds a NUL character"},
           {"[]", "expected an object"},
           {"{}", "'matrices' is required"},
           {R"({"matrices": []})", "matrices: the list is empty"},
           {R"({"matrixes": "dense:n=2"})", "did you mean 'matrices'"},
           {R"({"matrices": "stencil9:n=2"})", "did you mean 'stencil7'"},
           {R"({"matrices": "absent.mtx"})", "absent.mtx"},
           {R"({"matrices": "*.mtx"})", "no file matches"},
           {R"({"kernels": ["csr-scaler"]})", "kernels: unknown kernel 'csr-scaler'; did you mean 'csr-scalar'"},
           {R"({"mapping": "hallo"})", "did you mean 'halo'"},
           {R"({"workload": "shuffle", "matrices": "dense:n=2"})", "'items' is required"},
           {R"({"vectors": 1025})", "vectors: expected a whole number from 1 to 1024"},
           {R"({"items": -1})", "items: expected a whole number"},
           {R"({"ranks": 0})", "ranks: expected a whole number"},
           {R"({"threads": 1.5})", "threads: expected a whole number"},
           {R"({"ranks": 1, "ranks": 2})", "given twice"},
           {R"({"stop": {"max_second": 1}})", "stop: unknown key 'max_second'; did you mean 'max_seconds'"},
           {R"({"sweeps": [{"pinning": {"cpu": [0]}}]})", "sweeps: pinning: unknown key 'cpu'"},
           {std::string(100'000, '['), "nested more than"}})
    EXPECT_THAT(([&, json = text] { load(json); }),
                testing::ThrowsMessage<InputError>(AllOf(HasSubstr("my.json"), HasSubstr(message))));
}

TEST_F(ConfigTest, EqualCasesRunOnce) {
  const auto plans = plan(R"({"matrices": ["dense:n=2", "dense:n=2,seed=1"], "ranks": [1, 2], "threads": [4, "all"],
                              "kernels": ["csr-unrolled", "csr-unrolled:factor=4"]})");
  ASSERT_EQ(plans.size(), 1U);
  std::vector<std::pair<int, int>> layouts;
  for (const Group& group : plans[0].groups) {
    layouts.emplace_back(group.layout.ranks, group.layout.threads);
    EXPECT_EQ(group.cases.size(), 1U);
  }
  EXPECT_THAT(layouts, ElementsAre(std::pair{1, 4}, std::pair{2, 4}, std::pair{2, 2}));
  EXPECT_EQ(plans[0].passes, 3);
}

TEST_F(ConfigTest, SkipsLayoutsThatAPinningCannotHold) {
  const auto plans = plan(R"({"matrices": "dense:n=2", "threads": ["all", 3], "pinning": {"cpus": [0, 2]}})");
  EXPECT_EQ(plans[0].groups[0].layout.threads, 2);
  EXPECT_EQ(plans[0].groups[0].cases[0].status, "ok");
  EXPECT_EQ(plans[0].groups[1].cases[0].status, "skipped");
}

TEST_F(ConfigTest, NamesOrderingAndVectorsOnlyWhereTheyDiffer) {
  const std::string rest = "/m/csr-scalar/1x1/halo/nnz/parallel/compact/all";
  EXPECT_THAT(cases(R"("kernels": "csr-scalar", "vectors": [2, 4], "ordering": ["natural", "random", "rcm"])"),
              ElementsAre("spmv" + rest, "spmv" + rest + "/random", HasSubstr("needs a square matrix")));
  EXPECT_THAT(cases(R"("kernels": "csr-scalar", "workload": "spmm", "sweeps": [{}, {"vectors": 1}])"),
              ElementsAre("spmm" + rest + "/vectors=8", "spmm" + rest));
}

TEST_F(ConfigTest, AxesThatDoNotApplyCollapse) {
  const std::string axes = R"("kernels": ["auto", "sell", "scalapack"], "ordering": ["random", "rcm"],
                              "partition": ["nnz", "graph"], "items": [5, 5], )";
  EXPECT_THAT(cases(axes + R"("workload": "gemm")"),
              ElementsAre("gemm/m/blas/1x1/cannon/rows/parallel/compact/all/vectors=3",
                          "gemm/m/scalapack/1x1/own/rows/parallel/compact/all/vectors=3"));
  EXPECT_THAT(cases(axes + R"("workload": "shuffle", "mapping": ["row", "fox"], "vectors": 2)"),
              ElementsAre("shuffle/items=5/buckets/1x1/alltoall/rows/parallel/compact/all"));
  Axes named;
  named.kernels = {"auto"};
  EXPECT_THAT(axes_of("gemv", named, {}).kernels, ElementsAre("dense"));
  EXPECT_THAT(axes_of("gemv", named, {}).mappings, ElementsAre("row"));
}

TEST_F(ConfigTest, SkipsWhatHasNoMeaningForAWorkload) {
  EXPECT_THAT(cases(R"("workload": "gemm", "mapping": ["halo", "fox"], "ranks": 6)"),
              ElementsAre(HasSubstr("takes cannon, fox"), HasSubstr("the nearest are 4 and 9")));
  EXPECT_THAT(cases(R"("kernels": ["auto", "blas"], "mapping": "cannon")"),
              ElementsAre(HasSubstr("no meaning for spmv"), HasSubstr("a kernel of dense products")));
}

TEST(Schema, KnowsWhatTheProgramKnows) {
  const Json schema = parse_document(test::read_file(test::source_dir() / "configs/schema.json"), "schema");
  std::vector<std::string> keys;
  for (const auto& [key, ignored] : schema["properties"].items()) keys.push_back(key);
  EXPECT_THAT(keys, UnorderedElementsAreArray(config_keys()));
  EXPECT_EQ(schema["definitions"]["mapping"]["enum"], Json(all_mapping_names()));
  EXPECT_EQ(schema["definitions"]["workload"]["enum"], Json(workload_names()));
  EXPECT_EQ(schema["definitions"]["ordering"]["enum"], Json(ordering_names()));
  EXPECT_EQ(schema["definitions"]["partition"]["enum"], Json(partition_names()));
}

}  // namespace
}  // namespace spmvlab
