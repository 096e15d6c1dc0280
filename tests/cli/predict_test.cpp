#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Predict : public test::Program {
 protected:
  test::Outcome predict(const std::string& matrix, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"predict", matrix, "--machine", machine});
    return spmvlab(options);
  }

  void expect_refusal(const std::vector<std::string>& options, const std::string& cause) {
    EXPECT_EQ(predict("stencil7:n=4", options).status, 2) << cause;
    EXPECT_THAT(last.err, HasSubstr(cause));
  }

  std::string machine = test::source_dir() / "tests/analysis/fixtures/machine1.json";
};

/// Uneven rows, with the columns crowded to the left.
std::string lopsided(int rows, int cols) {
  std::string entries;
  for (int64_t k = 0; k < 300; ++k)
    entries += fmt::format("{} {} 1\n", 1 + k * k % 97 * rows / 97, 1 + k * k * cols / (300 * 300));
  return fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} 300\n{}", rows, cols, entries);
}

using PredictOnRanks = test::WithRanks<Predict>;

TEST_P(PredictOnRanks, CountsWhatRunsRecord) {
  dir.write("wide.mtx", lopsided(7, 100'000));
  dir.write("tall.mtx", lopsided(500, 6));
  dir.write("square.mtx", lopsided(120, 120));
  const auto records = sweep(fmt::format(R"("matrices": ["*.mtx", "rmat:scale=9"], "kernels": "csr-scalar", "ranks": {},
      "threads": 1, "passes": 1, "partition": ["nnz", "rows", "graph"],
      "mapping": ["halo", "row", "column", "checkerboard", "arbitrary"])",
                                         GetParam()));
  int compared = 0;
  for (const Record& record : records) {
    SCOPED_TRACE(record.case_id);
    const std::string& name = record.matrix.name;
    predict(name.starts_with("rmat") ? name : name + ".mtx",
            {"--ranks", std::to_string(GetParam()), "--mapping", record.mapping, "--partition", record.partition,
             "--json"});
    ASSERT_EQ(last.status, record.ok() ? 0 : 2) << last.err;
    if (!record.ok()) continue;
    json recorded;
    for (const Record::Rank& rank : record.per_rank)
      recorded.push_back({{"nnz", rank.nnz}, {"bytes_sent", *rank.bytes_sent}, {"messages_sent", *rank.messages_sent}});
    EXPECT_EQ(json::parse(last.out)["cases"][0]["per_rank"], recorded);
    ++compared;
  }
  EXPECT_EQ(compared, 4 * (5 + 4) + 2 * 2);
}

INSTANTIATE_TEST_SUITE_P(Counts, PredictOnRanks, testing::Values(4, 6, 9));

TEST_F(Predict, ByDefaultCoversEveryMappingUpToThousandsOfRanks) {
  ASSERT_EQ(predict("uniform:n=50000,row=20", {"--json", "-o", "page.html"}).status, 0) << last.err;
  const json result = json::parse(last.out);
  EXPECT_EQ(result["cases"].size(), 5U * 14);
  EXPECT_EQ(result["cases"].back()["per_rank"].size(), 4096U);
  const std::string page = test::read_file(dir.path() / "page.html");
  EXPECT_THAT(page, HasSubstr("predicted efficiency (%)"));
  ASSERT_EQ(result["crossovers"].size(), 2U);
  for (const json& crossover : result["crossovers"])
    EXPECT_THAT(page, testing::ContainsRegex(">checkerboard overtakes " + crossover["rival"].get<std::string>() +
                                             " at [0-9,]+ ranks<"));
}

TEST_F(Predict, ReadsUnitsAndKeepsNamesAsText) {
  const std::string file = dir.write("<b>.mtx", lopsided(9, 9));
  predict(file, {"--latency", "0.5ms", "--bandwidth", "8Mbit/s", "--ranks", "4", "--json", "-o", "page.html"});
  EXPECT_EQ(json::parse(last.out)["network"], (json{{"latency_seconds", 0.5e-3}, {"bytes_per_second", 1e6}}));
  EXPECT_THAT(test::read_file(dir.path() / "page.html"), testing::AllOf(HasSubstr("<svg"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(predict(file, {"--partition", "rows"}).out,
              testing::AllOf(HasSubstr("predicted time"), HasSubstr("Skipped arbitrary")));
}

TEST_F(Predict, OpensWhatTheMachineCommandWrites) {
  machine = dir.write("node.json", spmvlab({"machine", "--json"}).out);
  EXPECT_EQ(predict("stencil7:n=4").status, 0) << last.err;
}

TEST_F(Predict, RefusesBadOptions) {
  for (const char* bad : {"2", "-1us", "nanus", "us"}) expect_refusal({"--latency=" + std::string(bad)}, "units ns");
  for (const char* bad : {"10", "0GB/s", "infGB/s", "1Gb/s"}) expect_refusal({"--bandwidth", bad}, "units Mbit/s");
  for (const char* bad : {"0", "4,,9", "65537"}) expect_refusal({"--ranks", bad}, "from 1 to 65536");
  expect_refusal({"--mapping", "fox"}, "unknown mapping");
  expect_refusal({"--partition", "weighted"}, "follows timings");
  expect_refusal({"--gflops", "0"}, "--gflops must be");
  machine = dir.write("node.json", test::read_file(machine));
  expect_refusal({"-o", "node.json"}, "must not replace");
}

TEST_F(Predict, RefusesBadMachineFiles) {
  const json good = json::parse(test::read_file(machine));
  const auto refuses = [&](const char* pointer, const json& value, const std::string& cause) {
    json changed = good;
    changed[json::json_pointer(pointer)] = value;
    machine = dir.write("node.json", changed.dump());
    expect_refusal({}, cause);
  };
  refuses("/schema", 2, "node.json: the machine file has schema 2");
  refuses("/ceilings/1/gbytes_per_second/memory", 0, "node.json: ceilings[1].gbytes_per_second.memory must be");
  refuses("/ceilings/0", json::object(), "ceilings[0].gbytes_per_second is missing");
  refuses("/ceilings/2", good["ceilings"][0], "ceilings must be");
  refuses("/core_kinds", json::array(), "core_kinds must be");
  refuses("/caches/0/bytes", -1, "caches[0].bytes must be");
  refuses("", json::array(), "the file must be an object");
  dir.write("node.json", "{");
  expect_refusal({}, "not valid JSON");
  for (const char* path : {"absent.json", "."}) {
    machine = path;
    expect_refusal({}, "cannot read");
  }
}

}  // namespace
}  // namespace spmvlab
