// The whole path through the real likwid, on fake registers. This proves the plumbing, not the hardware.
#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>

#include "runtime/machine/topology.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

/// All that the reporter writes, to either stream.
std::string report(const std::string& settings, const std::string& scene = "") {
  const test::ScratchDir dir;
  const std::string output = dir.path() / "output";
  const std::string command = "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD='" FAKE_REGISTERS
                              "' FAKE_REGISTERS_BYTES=4096000 FAKE_REGISTERS_FLOPS=5000 " +
                              settings + " '" COUNTER_REPORTER "' " + scene + " > " + output + " 2>&1";
  EXPECT_EQ(std::system(command.c_str()), 0);
  return test::read_file(output);
}

class FakeRegisters : public testing::Test {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "likwid reads model-specific registers on x86 only";
#endif
  }

  const Topology node = Topology::local();
  const std::string bytes = "bytes " + std::to_string(int64_t{4096000} * node.packages);
  const std::string flops = "flops " + std::to_string(5000 * node.cpu_count());
  const std::string totals = bytes + ", " + flops + " []\n";
};

TEST_F(FakeRegisters, CountsEachSocketAndCpuOnceAndOpensAgain) {
  EXPECT_EQ(report("", "reopen"), "probe: available\nall: 1 runs, " + totals +
                                      "some: 0 runs, bytes none, flops none [no CPUs were given to count on]\n"
                                      "some: 0 runs, bytes none, flops none [likwid knows no CPU 60000]\n"
                                      "some: 1 runs, bytes 4096000, flops 5000 []\n"
                                      "still pinned\n");
}

TEST_F(FakeRegisters, AddsUpGroupsAndKeepsStepThroughFaults) {
  const std::string text = report("FAKE_REGISTERS_CPU=zen3", "faults");
  EXPECT_THAT(text, StartsWith("probe: available\nall: 3 runs, " + totals + "thrown by the work\n"));
  EXPECT_THAT(text, HasSubstr("rival: 0 runs, bytes none, flops none [this process is using"));
  EXPECT_THAT(text, HasSubstr("after both: 3 runs, " + totals));
  EXPECT_THAT(text, HasSubstr("BYTES: 3 runs, bytes 0, " + flops + " []"));
  EXPECT_THAT(text, HasSubstr("flops none [flops: the counters read 0]"));
  EXPECT_THAT(text, HasSubstr("FAULT: 3 runs, bytes none, flops none [memory traffic: likwid could not read"));
  EXPECT_THAT(text, testing::Not(HasSubstr("ERROR")));
}

TEST_F(FakeRegisters, AnUnknownCpuIsFoundQuickly) {
  const auto start = std::chrono::steady_clock::now();
  EXPECT_THAT(report("FAKE_REGISTERS_CPU=unknown"),
              AllOf(StartsWith("probe: likwid does not know this CPU"), HasSubstr("a likwid release that lists"),
                    HasSubstr("0 runs, bytes none, flops none [likwid does not know this CPU")));
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));  // likwid's own failure takes longer
}

TEST_F(FakeRegisters, TheProgramOutlivesLikwid) {
  for (const auto& [fault, reason] : {std::pair{"denied", "open the counters | "},
                                      {"exit", "open the counters | "},
                                      {"crash", "open the counters"},
                                      {"io", "set up its group MEM_DP | "}}) {
    EXPECT_THAT(report(std::string("FAKE_REGISTERS_FAULT=") + fault),
                AllOf(StartsWith(std::string("probe: likwid cannot ") + reason), EndsWith("]\nstill pinned\n")));
  }
}

}  // namespace
}  // namespace spmvlab
