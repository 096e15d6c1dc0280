#include "runtime/simulation/replay.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "kernels/catalog.hpp"
#include "kernels/core/error.hpp"
#include "kernels/core/structure.hpp"
#include "runtime/machine/cpu_times.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

/// Two cores with 4 KiB each, which share `shared_bytes`.
Topology two_cores(int64_t shared_bytes) {
  Topology node;
  node.caches = {{1, 4096, 64, 4, {0}}, {1, 4096, 64, 4, {1}}, {2, shared_bytes, 64, 8, {0, 1}}};
  return node;
}

Trace sweep_of_x(const CacheSimulation& caches, int64_t bytes) {
  Trace trace = caches.blank_trace();
  trace.read_x(0, bytes / 8);
  return trace;
}

TEST(Simulation, StreamsMissOnlyTheLevelsThatCannotHoldThem) {
  const CacheSimulation caches(two_cores(1 << 16), {0}, {0}, 0);
  Trace trace = caches.blank_trace();
  trace.streamed = Traffic::reading(20'000) + Traffic::storing(3000) + Traffic::streaming(500);
  const auto levels = caches.replay({{trace}});
  EXPECT_NEAR(levels[0].read_bytes, 23'000, 1e-6);
  EXPECT_NEAR(levels[0].written_bytes, 3500, 1e-6);
  EXPECT_EQ(levels[1].read_bytes, 0);
  EXPECT_EQ(levels[1].written_bytes, 500);
}

TEST(Simulation, ThreadsShareLinesAndOtherRanksTakeRoom) {
  const CacheSimulation threads(two_cores(1 << 16), {0, 1}, {0, 1}, 0);
  const auto shared = threads.replay({{sweep_of_x(threads, 48 << 10), sweep_of_x(threads, 48 << 10)}});
  EXPECT_EQ(shared[0].x_bytes, 96 << 10);
  EXPECT_EQ(shared[1].x_bytes, 0);
  const CacheSimulation rank(two_cores(1 << 16), {0}, {0, 1}, 0);
  EXPECT_EQ(rank.replay({{sweep_of_x(rank, 48 << 10)}})[1].x_bytes, 48 << 10);
}

TEST(Simulation, SeesConflictsInOneSet) {
  const CacheSimulation caches(two_cores(1 << 16), {0}, {0}, 0);
  for (const auto& [lines, missed_bytes] : {std::pair{4, 0}, {5, 5 * 64}}) {
    Trace trace = caches.blank_trace();
    for (int line = 0; line < lines; ++line) trace.read_x(line * 1024 / 8);
    EXPECT_EQ(caches.replay({{trace}})[0].read_bytes, missed_bytes);
  }
}

TEST(Simulation, EveryKernelMovesAboutItsFormatBytesOnABand) {
  const Csr a = open_source("banded:n=40000,row=12,width=12")->read_all();
  const Csr full = open_source("dense:n=600,values=symmetric")->read_all();
  std::vector<std::string> specs = names_of(catalog());
  std::erase(specs, "auto");
  std::ranges::replace(specs, "bins", "bins:hot=no");
  std::ranges::replace(specs, "stripes", "stripes:rows=1024");  // so that one fits this cache
  specs.insert(specs.end(), {"packed:triangles=one", "packed:order=bfs,from=memory"});
  for (const std::string& spec : specs) {
    if (why_unavailable(*Kernel::parse(spec).variant, usable_isa())) continue;
    const CsrView matrix = (spec == "dense" || spec.ends_with("one") ? full : a).view();
    const Prepared prepared = Kernel::parse(spec).prepare(matrix, {.parts = 2});
    const CacheSimulation caches(two_cores(1 << 20), {0, 1}, {0, 1}, 0);
    const LevelTraffic memory = caches.replay(prepared.op->trace(caches.blank_trace())).back();
    const Traffic own = prepared.op->traffic();
    // csc-scatter clears y in a pass of its own.
    EXPECT_NEAR((memory.read_bytes + memory.written_bytes) / static_cast<double>(own.bytes() + x_bytes(matrix)), 1,
                spec == "csc-scatter" ? 0.12 : 0.03)
        << spec;
    EXPECT_GE(memory.x_bytes, matrix.rows == a.rows ? x_bytes(matrix) : 0) << spec;
    EXPECT_LE(own.value_bytes + own.padding_bytes + own.index_bytes + own.allocated_bytes(), own.read_bytes) << spec;
    EXPECT_NEAR(static_cast<double>(own.value_bytes) / static_cast<double>(matrix.nnz()), spec.ends_with("one") ? 6 : 8,
                0.05)
        << spec;
  }
}

TEST(CpuTicks, CountOnlyTheCpusAskedFor) {
  const CpuTicks ticks = read_cpu_ticks(std::istringstream("cpu  9 9 9 9 9 9 9 9 9 9\ncpu0 1 1 1 1 1 1 1 1 1 1\n"
                                                           "cpu10 10 0 20 30 0 0 0 40 7 7\nintr 5\n"),
                                        {10, 1});
  EXPECT_EQ(ticks.all, 100);
  EXPECT_EQ(ticks.stolen, 40);
}

}  // namespace
}  // namespace spmvlab
