// Inputs and layouts that are easy to get wrong, where no one component's tests show the whole.
#include <set>

#include "kernels/catalog.hpp"
#include "kernels/core/reference.hpp"
#include "runtime/machine/topology.hpp"
#include "tests/cli/program.hpp"
#include "tests/support/matrices.hpp"

namespace spmvlab {
namespace {

using Pitfalls = test::Program;

TEST_F(Pitfalls, FlopsAreCountedAfterRepeatsAreMerged) {
  dir.write("a.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 2\n1 1 2\n1 1 3\n");
  const Record record = sweep(R"("matrices": "a.mtx", "kernels": "coo", "threads": 1, "counters": "off")").at(0);
  EXPECT_EQ(record.matrix.nnz, 1);
  EXPECT_DOUBLE_EQ(*record.gflops * *record.seconds.median, 2e-9);
}

TEST_F(Pitfalls, EveryThreadOfTwoRanksHasACoreOfItsOwn) {
  const Topology node = Topology::local();
  if (node.cores.size() < 2) GTEST_SKIP() << "needs two cores";
  const Record record = sweep(R"("matrices": "dense:n=8", "kernels": "coo", "ranks": 2, "counters": "off")").at(0);
  std::set<int> cpus;
  for (const Record::RankPlacement& rank : record.placement) cpus.insert(rank.cpus.begin(), rank.cpus.end());
  size_t used = 0;
  for (const Core& core : node.cores)
    used += std::ranges::any_of(core.cpus, [&](int cpu) { return cpus.contains(cpu); });
  EXPECT_EQ(used, node.cores.size() / 2 * 2);
}

// Bytes stand in for time, which no test asserts. With a clock that favours no candidate, the choice is repeatable.
TEST_F(Pitfalls, AutoMovesNoMoreThanCsrOnVeryTallAndVeryWideMatrices) {
  constexpr int64_t kLong = 3'000'000;
  for (const bool tall : {true, false}) {
    std::vector<test::Entry> entries(kLong);
    for (int64_t k = 0; k < kLong; ++k) entries[k] = {tall ? k : k % 3, tall ? k % 3 : k, test_value(k)};
    const Csr a = test::matrix_of(tall ? kLong : 3, tall ? 3 : kLong, entries);
    const auto bytes = [&](const std::string& kernel) {
      const Target target{.parts = 2, .clock_seconds = [now = 0.0]() mutable { return now += 1e-3; }};
      const Traffic traffic = Kernel::parse(kernel).prepare(a.view(), target).op->traffic();
      return traffic.read_bytes + traffic.written_bytes;
    };
    EXPECT_LE(bytes("auto"), bytes("csr-scalar")) << (tall ? "tall" : "wide");
  }
}

}  // namespace
}  // namespace spmvlab
