// Binding changes a process for good, so each case runs in a child.
#include <gmock/gmock.h>

#include <cstdlib>

#include "runtime/machine/topology.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;

std::string report(const std::string& prefix, const std::string& arguments) {
  const test::ScratchDir dir;
  const std::string output = dir.path() / "output";
  const int status = std::system((prefix + " '" TEAM_REPORTER "' " + arguments + " > " + output).c_str());
  return test::read_file(output) + (status == 0 ? "" : "failed");
}

class Binding : public testing::Test {
 protected:
  const std::string first = std::to_string(Topology::local().cpus().front());
  const std::string last = std::to_string(Topology::local().cpus().back());
};

TEST_F(Binding, PutsEachThreadOnItsCpu) {
  const std::string cpus = last + " " + first + " " + last;
  EXPECT_THAT(report("OMP_DYNAMIC=true", "3 " + cpus), testing::EndsWith("mask sizes 1 1 1\nseen on " + cpus + "\n"));
}

TEST_F(Binding, LeavesThreadsFreeWithoutCpus) {
  const std::string all = std::to_string(Topology::local().cpu_count());
  EXPECT_THAT(report("", "2"), HasSubstr("mask sizes " + all + " " + all + "\n"));
}

TEST_F(Binding, IsTheSameWithOpenMpVariables) {
  for (const std::string& arguments : {std::string("3"), "2 " + last + " " + first}) {
    const std::string expected = report("", arguments);
    for (const std::string& variables :
         std::vector<std::string>{"OMP_PROC_BIND=true", "OMP_PLACES=cores",
                                  "OMP_PROC_BIND=spread OMP_PLACES={" + last + "}", "GOMP_CPU_AFFINITY=" + last}) {
      EXPECT_EQ(report(variables, arguments), expected) << variables;
    }
  }
}

TEST_F(Binding, KeepsOtherVariables) {
  EXPECT_THAT(report("OMP_PLACES=cores OMP_PLACES_NOTE=1", "1"), HasSubstr("kept OMP_PLACES_NOTE\n"));
}

TEST_F(Binding, StaysInsideATaskset) {
  EXPECT_EQ(report("OMP_PROC_BIND=true taskset -c " + last, "2"), "allowed " + last + "\nmask sizes 1 1\n");
}

TEST_F(Binding, ReportsRefusals) {
  EXPECT_THAT(report("", "2 " + first + " 60000"), HasSubstr("cannot bind thread 1 to CPU 60000"));
  EXPECT_THAT(report("", "2 " + first), HasSubstr("cannot pin 2 threads to 1 CPUs"));
  EXPECT_THAT(report("OMP_THREAD_LIMIT=2", "3"), HasSubstr("started 2 of 3 threads"));
  EXPECT_THAT(report("HWLOC_SYNTHETIC='core:2 pu:1'", "1 0"), HasSubstr("another machine"));
}

}  // namespace
}  // namespace spmvlab
