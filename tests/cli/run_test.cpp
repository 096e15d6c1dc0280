#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "analysis/results/store.hpp"
#include "kernels/catalog.hpp"
#include "runtime/machine/topology.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::Optional;
using Sweep = test::Program;

constexpr const char* kOneCase = R"("matrices": "stencil7:n=6", "kernels": "csr-scalar")";

TEST_F(Sweep, MeasuresEveryCaseAndReports) {
  const auto records = sweep(R"("matrices": "stencil7:n=10", "kernels": ["csr-scalar", "auto"], "ranks": [1, 2],
                                "threads": 1, "counters": "off")");
  ASSERT_EQ(records.size(), 4U);
  for (const Record& record : records) {
    ASSERT_EQ(record.status, "ok");
    EXPECT_EQ(record.matrix.nnz, 6400);
    EXPECT_EQ(record.seconds.samples_per_pass.size(), 3U);
    EXPECT_LE(record.seconds.low, record.seconds.median);
    EXPECT_GE(record.seconds.high, record.seconds.median);
    EXPECT_DOUBLE_EQ(*record.gflops * *record.seconds.median, 12800e-9);
    EXPECT_EQ(record.placement.size(), static_cast<size_t>(record.ranks));
    EXPECT_EQ(record.roofline.efficiency.has_value(), !record.oversubscribed);
    EXPECT_EQ(record.chosen.empty(), record.kernel != "auto");
  }
  EXPECT_EQ(records[0].traffic.format_bytes, 12 * 6400 + 4 * 1001 + 8 * 1000 + 16 * 1000);
  EXPECT_THAT(last.out, testing::EndsWith("Report: out/report.html\n"));
  EXPECT_THAT(test::read_file(dir.path() / "out/report.html"), HasSubstr("<svg"));
  EXPECT_THAT(test::read_file(dir.path() / "out/results.csv"), HasSubstr("csr-scalar"));
  EXPECT_EQ(spmvlab({"report", "out", "-o", "again.html"}).status, 0);
  EXPECT_EQ(test::read_file(dir.path() / "again.html"), test::read_file(dir.path() / "out/report.html"));
}

TEST_F(Sweep, VerifiesEveryKernelUnderEveryMapping) {
  dir.write("tiny.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 2\n1 2 3\n2 1 5\n");
  dir.write("wide.mtx", "%%MatrixMarket matrix coordinate real general\n5 90 3\n2 1 2\n2 90 3\n4 45 5\n");
  dir.write("none.mtx", "%%MatrixMarket matrix coordinate real general\n3 2 0\n");
  const auto records = sweep(R"("matrices": ["*.mtx", "rmat:scale=10"], "ranks": 4, "threads": 1,
                                "mapping": ["halo", "row", "column", "checkerboard", "arbitrary"])");
  ASSERT_EQ(records.size(), 20 * catalog().size());
  for (const Record& record : records)
    EXPECT_EQ(record.status, why_unavailable(*Kernel::parse(record.kernel).variant, usable_isa()) ? "skipped" : "ok")
        << record.case_id << ": " << record.reason.value_or("");
}

TEST_F(Sweep, SkipsKernelsBeyondTheInstructionSet) {
  environment["SPMVLAB_ISA"] = "portable";
  const auto records = sweep(R"("matrices": "dense:n=9", "kernels": ["csr-avx2", "sell"])");
  EXPECT_EQ(records[0].status, "skipped");
  EXPECT_THAT(records[0].reason, Optional(HasSubstr("needs avx2")));
  EXPECT_EQ(records[1].isa, "portable");
}

TEST_F(Sweep, PinsAlikeWhateverOpenMpIsTold) {
  const auto plain = sweep(kOneCase).at(0).placement.at(0).cpus;
  EXPECT_EQ(std::set(plain.begin(), plain.end()).size(), Topology::local().cores.size());
  environment["OMP_PROC_BIND"] = "true";
  EXPECT_EQ(sweep(kOneCase).at(0).placement.at(0).cpus, plain);
}

TEST_F(Sweep, StaysInsideTaskset) {
  const int cpu = Topology::local().cpus().back();
  prefix = {"taskset", "-c", std::to_string(cpu)};
  const Record record = sweep(std::string(kOneCase) + R"(, "ranks": 2, "threads": 2)").at(0);
  EXPECT_TRUE(record.oversubscribed);
  EXPECT_FALSE(record.roofline.efficiency);
  ASSERT_EQ(record.placement.size(), 2U);
  EXPECT_THAT(record.placement, Each(Field(&Record::RankPlacement::cpus, testing::ElementsAre(cpu, cpu))));
}

TEST_F(Sweep, RefusesABadFileBeforeAnythingRuns) {
  dir.write("bad.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n3 1 1\n");
  EXPECT_EQ(spmvlab({"bench", "dense:n=2", "bad.mtx", "-o", "out"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("bad.mtx:4:"));
  EXPECT_FALSE(std::filesystem::exists(dir.path() / "out"));
}

TEST_F(Sweep, KeepsEarlierResults) {
  const std::string earlier = dir.write("out/results.jsonl", "earlier\n");
  EXPECT_EQ(spmvlab({"bench", "dense:n=2", "-o", "out"}).status, 2);
  EXPECT_EQ(test::read_file(earlier), "earlier\n");
}

TEST_F(Sweep, ListsTheCasesOfEveryReadyConfig) {
  for (const auto& file : std::filesystem::directory_iterator(test::source_dir() / "configs")) {
    if (file.path().filename() == "schema.json") continue;
    EXPECT_EQ(spmvlab({"run", file.path(), "--dry-run"}).status, 0) << last.err;
    EXPECT_THAT(last.out, testing::EndsWith(" cases\n"));
  }
  EXPECT_FALSE(std::filesystem::exists(dir.path() / "results"));
}

#ifdef FAKE_REGISTERS
/// The counters tell the truth in the calibration, and then count 4 MiB on the socket and a million flops on each CPU,
/// however many products a batch has.
class Counted : public test::Program {
 protected:
  Counted() { environment = {{"LD_PRELOAD", FAKE_REGISTERS}, {"FAKE_REGISTERS_BYTES", "1x,4194304"}}; }

  Record one_case(const std::string& keys = R"("threads": 1)", int status = 0) {
    return sweep(std::string(kOneCase) + ", " + keys, status).at(0);
  }
  static void expect_untrusted(const Record& record, const std::string& reason) {
    EXPECT_EQ(record.status, "ok");
    EXPECT_EQ(record.counters.status, "untrusted");
    EXPECT_THAT(record.counters.reason, Optional(testing::ContainsRegex(reason)));
    EXPECT_FALSE(record.traffic.measured_bytes || record.traffic.mu_measured || record.intensity.measured);
    EXPECT_NE(record.roofline.basis, "measured");
  }
};

TEST_F(Counted, TwoRanksOnASocketCountItsTrafficOnce) {
  const Record record = one_case(R"("ranks": 2, "threads": 1, "counters": "required")");
  ASSERT_EQ(record.counters.status, "measured") << record.reason.value_or("");
  EXPECT_NEAR(*record.counters.calibration, 1, 0.1);
  const std::set<int> cpus{record.placement[0].cpus[0], record.placement[1].cpus[0]};
  EXPECT_NEAR(*record.traffic.measured_bytes / *record.counters.flops * static_cast<double>(cpus.size()), 4.194304,
              1e-3);
  EXPECT_NEAR(8 * *record.traffic.mu_measured * *record.intensity.measured, 1, 1e-12);
}

TEST_F(Counted, CalibratesSeveralGroupsOnOneSharedCpu) {
  environment["FAKE_REGISTERS_CPU"] = "zen3";
  environment["FAKE_REGISTERS_BYTES"] = "1x,1x,4194304";
  prefix = {"taskset", "-c", std::to_string(Topology::local().cpus().back())};
  const Record record = one_case(R"("ranks": 2, "threads": 2)");
  ASSERT_EQ(record.counters.status, "measured") << record.counters.reason.value_or("");
  EXPECT_NEAR(*record.counters.calibration, 1, 0.1);
}

TEST_F(Counted, CalibrationFindsZeroDoubleAndTheImpossible) {
  environment["FAKE_REGISTERS_BYTES"] = "0";
  const Record zero = one_case();
  expect_untrusted(zero, "read 0 bytes on a sweep of [0-9.]+e");
  EXPECT_EQ(zero.counters.calibration, 0);

  environment["FAKE_REGISTERS_BYTES"] = "2x";
  const Record doubled = one_case();
  expect_untrusted(doubled, " 2[.0-9]* times the truth");
  EXPECT_NEAR(*doubled.counters.calibration, 2, 0.2);

  environment["FAKE_REGISTERS_BYTES"] = "1e15";
  expect_untrusted(one_case(), "read 1e.15 bytes on a sweep");
  EXPECT_THAT(one_case(R"("counters": "required")", 1).reason, Optional(HasSubstr("required: the calibration")));
}

TEST_F(Counted, EachCaseIsJudgedAndOneInCacheMayReadNothing) {
  environment["FAKE_REGISTERS_BYTES"] = "3x,1x,1e15,0";  // a burst spoils the first calibration
  const auto records = sweep(R"("matrices": "stencil7:n=6", "kernels": ["csr-scalar", "sell"], "threads": 1)");
  expect_untrusted(records.at(0), "an impossible 1e.15 bytes in");
  EXPECT_EQ(records.at(1).counters.status, "measured");
  EXPECT_EQ(records.at(1).traffic.measured_bytes, 0);
  EXPECT_FALSE(records.at(1).intensity.measured);
}

TEST_F(Counted, ReadsFurtherGroupsAndNamesThoseThatExist) {
  const Record record = one_case(R"("ranks": 2, "threads": 1, "counter_groups": ["L22", "MEM_DP", "MEM_DP"])");
  ASSERT_EQ(record.counters.status, "measured");
  EXPECT_THAT(record.counters.reason, Optional(testing::ContainsRegex("no group 'L22' .* it has BRANCH, .* L2, ")));
  std::map<std::string, double> metrics;
  for (const auto& [group, name, value] : record.counters.metrics) {
    EXPECT_EQ(group, "MEM_DP");
    metrics[name] += value;
  }
  const double bytes = *record.traffic.measured_bytes;
  EXPECT_NEAR(1e9 * metrics.at("Memory data volume [GBytes]") / bytes, 1, 1e-3);
  EXPECT_NEAR(metrics.at("Operational intensity") * bytes / *record.counters.flops, 1, 1e-3);
  EXPECT_FALSE(metrics.contains("CPI"));  // no cycles over no instructions
}

TEST_F(Counted, MachineReportsTheCalibration) {
  prefix = {"taskset", "-c", std::to_string(Topology::local().cpus().back())};
  EXPECT_THAT(spmvlab({"machine"}).out, testing::ContainsRegex("Counters work.*read (0.9|1.0). times the truth"));
  environment["FAKE_REGISTERS_BYTES"] = "2x";
  EXPECT_THAT(spmvlab({"machine"}).out, HasSubstr("Counters are untrusted"));
  const auto counters = nlohmann::json::parse(spmvlab({"machine", "--json"}).out)["counters"];
  EXPECT_EQ(counters["available"], true);
  EXPECT_EQ(counters["calibration"]["trusted"], false);
  EXPECT_NEAR(counters["calibration"]["ratio"].get<double>(), 2, 0.2);
}

TEST_F(Counted, LikwidMpirunGetsARegionForEachCase) {
  if (std::system("command -v likwid-mpirun >/dev/null") != 0) GTEST_SKIP() << "no likwid-mpirun";
  if (Topology::local().cores.size() < 2) GTEST_SKIP() << "likwid-mpirun does not oversubscribe";
  const auto records = sweep(R"("matrices": "stencil7:n=6", "kernels": ["csr-scalar", "sell"], "passes": 1,
      "sweeps": [{"ranks": 2, "threads": 1}, {"ranks": 1, "threads": 2}],
      "launcher": "likwid-mpirun -mpi openmpi -m -O -g FLOPS_DP")");
  const std::string tables = test::read_file(dir.path() / "likwid-mpirun.txt");
  ASSERT_EQ(records.size(), 4U);
  for (const Record& record : records) {
    ASSERT_EQ(record.status, "ok") << record.reason.value_or("");
    EXPECT_FALSE(record.oversubscribed || record.traffic.measured_bytes);
    EXPECT_NE(record.placement.front().cpus.front(), record.placement.back().cpus.back());
    std::smatch region;
    const std::string reason = *record.counters.reason;
    ASSERT_TRUE(std::regex_search(reason, region, std::regex("its region (\\S+) holds \\d+ products$"))) << reason;
    EXPECT_THAT(region.str(1), HasSubstr((record.ranks == 2 ? "/2x1/" : "/1x2/") + record.kernel.substr(0, 4)));
    ASSERT_THAT(tables, HasSubstr(region.str(1)));
    const std::string table = tables.substr(tables.find(region.str(1)));
    EXPECT_THAT(table.substr(table.find("RETIRED_SSE_AVX_FLOPS_ALL")),
                testing::StartsWith("RETIRED_SSE_AVX_FLOPS_ALL,PMC2,1000000,1000000"));
  }
}

TEST_F(Counted, AnUnknownCpuLeavesNullsAndAReason) {
  environment["FAKE_REGISTERS_CPU"] = "unknown";
  const Record record = sweep(kOneCase).at(0);
  EXPECT_EQ(record.status, "ok");
  EXPECT_EQ(record.counters.status, "unavailable");
  EXPECT_TRUE(record.counters.reason);
  EXPECT_FALSE(record.traffic.measured_bytes || record.traffic.mu_measured || record.intensity.measured);
  EXPECT_THAT(test::read_file(dir.path() / "out/report.html"), HasSubstr("likwid does not know this CPU"));
  EXPECT_EQ(sweep(std::string(kOneCase) + R"(, "counters": "required")", 1).at(0).status, "failed");
}
#endif

}  // namespace
}  // namespace spmvlab
