#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "runtime/plan/scheme.hpp"
#include "runtime/sources/dense.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Distributed = test::Program;

constexpr const char* kBanner = "%%MatrixMarket matrix coordinate real ";
constexpr const char* kEveryMapping =
    R"("mapping": ["halo", "row", "column", "checkerboard", "arbitrary"], "threads": 1, "passes": 1)";

using OnRanks = test::WithRanks<>;

TEST_P(OnRanks, EveryMappingAndPartitionVerifies) {
  dir.write("tiny.mtx", std::string(kBanner) + "symmetric\n2 2 2\n1 1 2\n2 1 3\n");
  dir.write("wide.mtx", std::string(kBanner) + "general\n5 90 4\n2 1 2\n2 90 3\n4 45 5\n2 1 1\n");
  const auto records = sweep(fmt::format(R"("matrices": ["*.mtx", "rmat:scale=8"], "kernels": "packed", "ranks": {}, {},
      "sweeps": [{{"partition": ["nnz", "rows", "weighted", "graph"]}}, {{"loading": "root"}}])",
                                         GetParam(), kEveryMapping));
  ASSERT_EQ(records.size(), 3U * 5 * 5);
  for (const Record& record : records) {
    const bool meaningless =
        why_meaningless("spmv", record.mapping, record.partition, {record.matrix.rows, record.matrix.cols}).has_value();
    ASSERT_EQ(record.status, meaningless ? "skipped" : "ok") << record.case_id << ": " << record.reason.value_or("");
    int64_t nnz = 0;
    for (const Record::Rank& rank : record.per_rank) nnz += rank.nnz;
    EXPECT_EQ(nnz, meaningless ? 0 : *record.matrix.nnz) << record.case_id;
  }
}

TEST_P(OnRanks, VolumesAreTheTheorys) {
  // Every number of ranks here divides the 36 planes of the grid.
  constexpr int64_t kPlane = 36 * 36;
  constexpr int64_t kSize = 36 * kPlane;
  const int64_t p = GetParam();
  const int64_t grid_cols = std::map<int64_t, int64_t>{{1, 1}, {2, 1}, {3, 1}, {4, 2}, {6, 2}, {9, 3}}.at(p);
  const int64_t grid_rows = p / grid_cols;
  const std::map<std::string, std::pair<int64_t, int64_t>> words_and_messages{
      {"halo", {2 * (p - 1) * kPlane, 2 * (p - 1)}},
      {"row", {(p - 1) * kSize, p * (p - 1)}},
      {"column", {(p - 1) * kSize, p * (p - 1)}},
      {"checkerboard", {(grid_rows + grid_cols - 2) * kSize, 2 * p - grid_rows - grid_cols}},
      {"arbitrary", {2 * (p - 1) * kSize, p * (p - 1)}}};
  const auto records =
      sweep(fmt::format(R"("matrices": "stencil7:n=36", "kernels": "csr-scalar", "ranks": {}, "threads": 1, "passes": 1,
      "sweeps": [{{"partition": "rows", "mapping": ["halo", "row", "column", "checkerboard"]}}, {{"mapping": "arbitrary"}}])",
                        p));
  ASSERT_EQ(records.size(), 5U);
  for (const Record& record : records) {
    std::pair<int64_t, int64_t> sent;
    for (const Record::Rank& rank : record.per_rank)
      sent = {sent.first + *rank.bytes_sent / 8, sent.second + *rank.messages_sent};
    EXPECT_EQ(sent, words_and_messages.at(record.mapping)) << record.mapping;
  }
}

INSTANTIATE_TEST_SUITE_P(Counts, OnRanks, testing::Values(1, 2, 3, 4, 6, 9));

TEST_F(Distributed, BlocksOfVectorsVerifyAndMultiplyTheVolumes) {
  dir.write("wide.mtx", std::string(kBanner) + "general\n5 90 4\n2 1 2\n2 90 3\n4 45 5\n2 1 1\n");
  const auto records =
      sweep(fmt::format(R"("workload": "spmm", "matrices": ["wide.mtx", "rmat:scale=8"], "vectors": [1, 11],
      "kernels": ["csr-scalar", "auto"], "ranks": 4, {})",
                        kEveryMapping));
  ASSERT_EQ(records.size(), 2U * 2 * 2 * 5);
  std::map<std::string, int64_t> bytes_of_one;
  for (const Record& record : records) {
    ASSERT_EQ(record.status, "ok") << record.case_id << ": " << record.reason.value_or("");
    int64_t sent = 0;
    for (const Record::Rank& rank : record.per_rank) sent += *rank.bytes_sent;
    EXPECT_EQ(sent,
              record.vectors *
                  bytes_of_one.try_emplace(record.matrix.name + record.mapping, sent / record.vectors).first->second)
        << record.case_id;
  }
}

TEST_F(Distributed, GemvVerifiesUnderItsThreeMappings) {
  const auto records =
      sweep(fmt::format(R"("workload": "gemv", "matrices": "dense:n=101", "ranks": 4, {})", kEveryMapping));
  ASSERT_EQ(records.size(), 5U);
  for (const Record& record : records) {
    EXPECT_EQ(record.status, record.mapping == "halo" || record.mapping == "arbitrary" ? "skipped" : "ok")
        << record.case_id;
    EXPECT_EQ(record.kernel, "dense");
  }
}

TEST_F(Distributed, AnOrderingChangesTheHaloAndThePortrait) {
  const auto records = sweep(
      R"("matrices": "mesh:n=8000", "ordering": ["random", "rcm"], "kernels": "csr-scalar", "ranks": 2, "threads": 1)");
  ASSERT_EQ(records.size(), 2U);
  EXPECT_GT(*records[0].per_rank[0].bytes_sent, 4 * *records[1].per_rank[0].bytes_sent);
  for (const Record& record : records)
    EXPECT_EQ(std::reduce(record.portrait.cells.begin(), record.portrait.cells.end()), record.matrix.nnz);
  EXPECT_GT(records[0].portrait.cells[63], 0);
  EXPECT_EQ(records[1].portrait.cells[63], 0);
}

TEST_F(Distributed, TheGraphPartitionCutsTheHaloOfAShuffledMesh) {
  const auto records =
      sweep(R"("matrices": "mesh:n=8000,order=shuffled", "kernels": "csr-scalar", "ranks": 2, "threads": 1,
                                "partition": ["nnz", "graph"])");
  EXPECT_LT(4 * *records.at(1).per_rank.at(0).bytes_sent, *records.at(0).per_rank.at(0).bytes_sent);
}

TEST_F(Distributed, EveryWayToMultiplyWritesTheSameFile) {
  std::string matrix = std::string(kBanner) + "skew-symmetric\r\n% a comment\r\n40 40 39\r\n";
  std::string vectors = "%%MatrixMarket matrix array real general\n40 2\n";
  for (int i = 2; i <= 40; ++i)
    matrix += fmt::format("{} {} {}.5{}", i, i * 7 % (i - 1) + 1, i, i < 40 ? "\r\n\r\n" : "");
  for (int i = 0; i < 80; ++i) vectors += fmt::format("{}\n", i % 11 - 4);
  dir.write("a.mtx", matrix);
  dir.write("x.mtx", vectors);
  ASSERT_EQ(spmvlab({"multiply", "a.mtx", "--x", "x.mtx", "-o", "one.mtx"}).status, 0) << last.err;
  for (const auto& [option, value] : std::vector<std::pair<std::string, std::string>>{{"--mapping", "column"},
                                                                                      {"--mapping", "checkerboard"},
                                                                                      {"--mapping", "arbitrary"},
                                                                                      {"--partition", "graph"},
                                                                                      {"--partition", "weighted"},
                                                                                      {"--loading", "root"}}) {
    ASSERT_EQ(spmvlab({"multiply", "a.mtx", "--x", "x.mtx", "-o", value, "--ranks", "6", option, value}).status, 0)
        << last.err;
    EXPECT_EQ(test::read_file(dir.path() / value), test::read_file(dir.path() / "one.mtx")) << value;
  }
}

TEST_F(Distributed, AFaultInOneRanksBytesIsGivenWithItsLine) {
  dir.write("a.mtx", std::string(kBanner) + "general\n3 3 4\n1 1 1\n2 2 1\n3 3 1\n3 1 x\n");
  EXPECT_EQ(spmvlab({"multiply", "a.mtx", "-o", "y.mtx", "--ranks", "3"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("a.mtx:6:"));
}

class Power : public test::Program {
 protected:
  json power(std::vector<std::string> arguments, int status = 0) {
    arguments.insert(arguments.begin(), {"power", "--json"});
    EXPECT_EQ(spmvlab(arguments).status, status) << last.err;
    return json::parse(last.out);
  }
  json power_of(const std::string& entries, int status = 0) {
    return power({dir.write("a.mtx", std::string(kBanner) + "general\n2 2 " + entries)}, status);
  }
};

TEST_F(Power, FindsTheLaplaciansEigenvalueUnderEveryMapping) {
  for (const std::string& mapping : mapping_names()) {
    const json found = power({"stencil7:n=4,values=constant", "--ranks", "6", "--mapping", mapping});
    EXPECT_NEAR(found["eigenvalue"], 6 + 6 * std::cos(std::numbers::pi / 5), 1e-12) << mapping;
    EXPECT_LE(found["residual"], 1e-10 * found["eigenvalue"].get<double>());
  }
}

TEST_F(Power, KeepsTheSignAndTheRange) {
  EXPECT_NEAR(power_of("2\n1 1 -3\n2 2 1\n")["eigenvalue"], -3, 1e-15);
  EXPECT_NEAR(power_of("2\n1 1 3e250\n2 2 1e250\n")["eigenvalue"], 3e250, 1e236);
  EXPECT_NEAR(power_of("2\n1 1 3e-250\n2 2 1e-250\n")["eigenvalue"], 3e-250, 1e-264);
  EXPECT_NEAR(power_of("2\n1 1 1e300\n2 2 1\n")["eigenvalue"], 1e300, 1e286);
  EXPECT_EQ(power_of("0\n")["eigenvalue"], 0);
  EXPECT_EQ(power_of("1\n1 2 5\n")["eigenvalue"], 0);
}

TEST_F(Power, SaysWhenItDoesNotConverge) {
  for (const char* entries : {"2\n1 1 1\n2 2 -1\n", "2\n1 2 -1\n2 1 1\n"}) {
    const json found = power_of(entries, 1);
    EXPECT_EQ(found["converged"], false);
    EXPECT_EQ(found["iterations"], 10'000);
  }
  EXPECT_EQ(power_of("1\n1 1 nan\n", 1)["eigenvalue"], nullptr);
}

TEST_F(Power, WritesTheEigenvectorInTheMatrixsOwnOrder) {
  power({"mesh:n=200,order=shuffled,values=symmetric", "-o", "one.mtx"});
  power({"mesh:n=200,order=shuffled,values=symmetric", "-o", "three.mtx", "--ranks", "3", "--partition", "graph"});
  const Dense one = read_dense(dir.path() / "one.mtx");
  const Dense three = read_dense(dir.path() / "three.mtx");
  EXPECT_THAT(std::vector(three.values.begin(), three.values.end()),
              testing::Pointwise(testing::DoubleNear(1e-8), std::vector(one.values.begin(), one.values.end())));
}

TEST_F(Power, MatchesArpackOnRealMatrices) {
  SKIP_WITHOUT_PUBLIC_DATA();
  for (const auto& [name, eigenvalue] : std::vector<std::pair<std::string, double>>{{"bcsstk16", 4943165634.199613},
                                                                                    {"email-Enron", 118.41771488874609},
                                                                                    {"mbeacxc", 0.48808642972579447},
                                                                                    {"raefsky2", 3.3319565455601046}}) {
    const json found = power({test::public_data_dir() / "matrices" / (name + ".mtx.xz"), "--ranks", "2"});
    EXPECT_NEAR(found["eigenvalue"], eigenvalue, 1e-8 * std::abs(eigenvalue)) << name;
  }
}

TEST_F(Power, IsAWorkloadToo) {
  const auto records = sweep(fmt::format(
      R"("workload": "power", "matrices": "dense:n=30", "kernels": "auto", "ranks": 2, {})", kEveryMapping));
  ASSERT_EQ(records.size(), 5U);
  for (const Record& record : records) {
    EXPECT_EQ(record.power.converged, true);
    EXPECT_NEAR(*record.power.eigenvalue, *records[0].power.eigenvalue, 1e-12);
    EXPECT_EQ(record.power.history_iterations.back(), record.power.iterations);
  }
}

}  // namespace
}  // namespace spmvlab
