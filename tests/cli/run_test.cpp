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
class Counted : public test::Program {
 protected:
  Counted() { environment = {{"LD_PRELOAD", FAKE_REGISTERS}, {"FAKE_REGISTERS_BYTES", "4194304"}}; }
};

TEST_F(Counted, TwoRanksOnASocketCountItsTrafficOnce) {
  const Record record = sweep(std::string(kOneCase) + R"(, "ranks": 2, "threads": 1, "counters": "required")").at(0);
  ASSERT_EQ(record.counters.status, "measured") << record.reason.value_or("");
  // The fake counts a million flops on each CPU, and 4 MiB on the socket, however many products the batch has.
  const std::set<int> cpus{record.placement[0].cpus[0], record.placement[1].cpus[0]};
  EXPECT_NEAR(*record.traffic.measured_bytes / *record.counters.flops * static_cast<double>(cpus.size()), 4.194304,
              1e-3);
  EXPECT_NEAR(8 * *record.traffic.mu_measured * *record.intensity.measured, 1, 1e-12);
}

TEST_F(Counted, AnUnknownCpuLeavesNullsAndAReason) {
  environment["FAKE_REGISTERS_CPU"] = "unknown";
  const Record record = sweep(kOneCase).at(0);
  EXPECT_EQ(record.status, "ok");
  EXPECT_EQ(record.counters.status, "unavailable");
  EXPECT_TRUE(record.counters.reason);
  EXPECT_FALSE(record.traffic.measured_bytes || record.traffic.mu_measured || record.intensity.measured);
  EXPECT_THAT(test::read_file(dir.path() / "out/report.html"), HasSubstr("modelled"));
  EXPECT_EQ(sweep(std::string(kOneCase) + R"(, "counters": "required")", 1).at(0).status, "failed");
}
#endif

}  // namespace
}  // namespace spmvlab
