#include <nlohmann/json.hpp>

#include "kernels/catalog.hpp"
#include "runtime/sources/dense.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using Command = test::Program;

constexpr const char* kSymmetric = "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 2\n2 1 3\n";

std::vector<double> values_in(const std::filesystem::path& file) {
  const Dense dense = read_dense(file);
  return {dense.values.begin(), dense.values.end()};
}

TEST_F(Command, MultipliesOnAnyLayout) {
  dir.write("a.mtx", kSymmetric);
  ASSERT_EQ(spmvlab({"multiply", "a.mtx", "-o", "y.mtx"}).status, 0) << last.err;
  EXPECT_THAT(values_in(dir.path() / "y.mtx"), ElementsAre(5, 3));
  dir.write("x.mtx", "%%MatrixMarket matrix array real general\n2 2\n0.1\n0\n1\n-2\n");
  for (const char* mapping : {"halo", "row"}) {
    ASSERT_EQ(
        spmvlab({"multiply", "a.mtx", "--x", "x.mtx", "-o", mapping, "--ranks", "4", "--mapping", mapping}).status, 0);
    EXPECT_THAT(values_in(dir.path() / mapping), ElementsAre(0.2, 3 * 0.1, -4, 3));
  }
}

TEST_F(Command, MultiplyRefusesVectorsOfAnotherLength) {
  dir.write("x.mtx", "%%MatrixMarket matrix array real general\n1 1\n1\n");
  EXPECT_EQ(spmvlab({"multiply", "dense:n=2", "--x", "x.mtx", "-o", "y.mtx", "--ranks", "2"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("x.mtx: has 1 rows, but the matrix has 2 columns"));
  EXPECT_FALSE(std::filesystem::exists(dir.path() / "y.mtx"));
}

TEST_F(Command, InfoCountsBothTriangles) {
  const json info = json::parse(spmvlab({"info", dir.write("a.mtx", kSymmetric), "--json"}).out);
  EXPECT_EQ(info["nnz"], 3);
  EXPECT_EQ(info["mu_min"], 7.0 / 6);
  EXPECT_EQ(info["structure"]["symmetric"], true);
  EXPECT_EQ(info["formats"][0]["bytes"], 12 * 3 + 4 * 3);
  EXPECT_THAT(spmvlab({"info", "a.mtx"}).out, HasSubstr("2 x 2, 3 entries, symmetric"));
}

json format_in(const json& info, const std::string& name) {
  for (const json& format : info["formats"])
    if (format["name"] == name) return format;
  return {};
}

TEST_F(Command, InfoPrintsTheArraysOfASmallMatrix) {
  dir.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 4 4\n1 1 1\n1 2 2.5\n2 4 3\n3 4 -inf\n");
  const json csc = format_in(json::parse(spmvlab({"info", "a.mtx", "--json"}).out), "csc");
  EXPECT_EQ(csc["arrays"].dump(), R"({"row":[0,0,1,2],"start":[0,1,2,2,4],"val":[1.0,2.5,3.0,"-inf"]})");
  EXPECT_EQ(csc["words"].dump(), "13");
  EXPECT_EQ(csc["words_over_dense"], 13.0 / 12);
  EXPECT_EQ(csc["bytes_over_dense"], csc["bytes"].get<double>() / 96);
  EXPECT_THAT(spmvlab({"info", "a.mtx"}).out,
              HasSubstr("  csc\n    start      0 1 2 2 4\n    row        0 0 1 2\n    val        1 2.5 3 -inf\n"));
}

TEST_F(Command, InfoGivesTheSizeOfAFormatThatDeclines) {
  const json info = json::parse(spmvlab({"info", "uniform:n=100000,row=2", "--json"}).out);
  const json dense = format_in(info, "dense");
  EXPECT_EQ(dense["words"], 10'000'000'000);
  EXPECT_EQ(dense["bytes"], 80'000'000'000);
  EXPECT_THAT(dense["reason"].get<std::string>(), HasSubstr("80000.0 MB"));
  EXPECT_EQ(format_in(info, "coo")["reason"], nullptr);
  EXPECT_EQ(format_in(info, "coo")["arrays"], nullptr);
  EXPECT_THAT(spmvlab({"info", "uniform:n=100000,row=2"}).out,
              testing::ContainsRegex("80000000000 .* dense .declines."));
}

TEST_F(Command, InfoTakesAMatrixWithNoEntries) {
  dir.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 0\n");
  EXPECT_THAT(spmvlab({"info", "a.mtx"}).out, HasSubstr("  csr\n    start      0 0 0\n    col        (empty)\n"));
}

TEST_F(Command, KernelsListsTheCatalog) {
  environment["SPMVLAB_ISA"] = "portable";
  const json list = json::parse(spmvlab({"kernels", "--json"}).out);
  for (size_t i = 0; i < catalog().size(); ++i) {
    EXPECT_EQ(list.at(i)["name"], catalog()[i].name);
    EXPECT_EQ(list.at(i)["available"], !catalog()[i].name.starts_with("csr-avx"));
  }
}

TEST_F(Command, MachineGivesCeilingsAndSaysHowToEnableCounters) {
  const json machine = json::parse(spmvlab({"machine", "--json"}).out);
  EXPECT_GT(machine["ceilings"][0]["gbytes_per_second"]["memory"], 0);
  EXPECT_GT(machine["ceilings"][0]["peak_gflops"], 0);
  EXPECT_NE(machine["counters"]["available"], machine["counters"]["advice"].is_string());
}

TEST_F(Command, PlacesRanksOnAnotherMachine) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const auto laptop = test::public_data_dir() / "topologies/intel-raptorlake-i7-1370P.xml";
  spmvlab({"place", "--ranks", "2", "--threads", "4", "--topology", laptop, "--json"});
  EXPECT_EQ(json::parse(last.out)["ranks"], json::parse(R"([{"cpus": [0, 2, 4, 6]}, {"cpus": [8, 10, 12, 13]}])"));
}

TEST_F(Command, BadUsageEndsWithStatusTwo) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"benhc"}, "did you mean 'bench'"},
           {{"run"}, "CONFIG is required"},
           {{"run", "absent.json"}, "absent.json"},
           {{"report", "absent"}, "absent"},
           {{"place", "--ranks", "0"}, "--ranks must be"},
           {{"multiply", "dense:n=2", "-o", "y", "--kernel", "sel"}, "did you mean 'sell'"}}) {
    EXPECT_EQ(spmvlab(arguments).status, 2) << arguments[0];
    EXPECT_THAT(last.err, HasSubstr(message));
    EXPECT_EQ(last.out, "");
  }
}

}  // namespace
}  // namespace spmvlab
