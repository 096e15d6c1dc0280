#include "experiments/config/config.hpp"

#include <gmock/gmock.h>

#include "experiments/config/document.hpp"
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
           {"[]", "expected an object"},
           {"{}", "'matrices' is required"},
           {R"({"matrices": []})", "matrices: the list is empty"},
           {R"({"matrixes": "dense:n=2"})", "did you mean 'matrices'"},
           {R"({"matrices": "stencil9:n=2"})", "did you mean 'stencil7'"},
           {R"({"matrices": "absent.mtx"})", "absent.mtx"},
           {R"({"matrices": "*.mtx"})", "no file matches"},
           {R"({"kernels": ["csr-scaler"]})", "kernels: unknown kernel 'csr-scaler'; did you mean 'csr-scalar'"},
           {R"({"mapping": "hallo"})", "did you mean 'halo'"},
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

TEST(Schema, KnowsWhatTheProgramKnows) {
  const Json schema = parse_document(test::read_file(test::source_dir() / "configs/schema.json"), "schema");
  std::vector<std::string> keys;
  for (const auto& [key, ignored] : schema["properties"].items()) keys.push_back(key);
  EXPECT_THAT(keys, UnorderedElementsAreArray(config_keys()));
  EXPECT_EQ(schema["definitions"]["mapping"]["enum"], Json(mapping_names()));
  EXPECT_EQ(schema["definitions"]["partition"]["enum"], Json(partition_names()));
}

}  // namespace
}  // namespace spmvlab
