#include <cmath>

#include "analysis/results/store.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

using testing::HasSubstr;
using testing::Not;

/// How much slower than usual each thing is.
struct Pace {
  double code = 1, core = 1, memory = 1;
  double meeting_seconds = 1e-6;
  bool shared_at_times = true;
};

class Compare : public test::Program {
 protected:
  static Record timed(const std::string& id, Pace pace) {
    Record record;
    record.status = "ok";
    record.case_id = id;
    record.traffic.format_bytes = record.traffic.working_set_bytes = 1e6;
    for (int round = 0; round < 60; ++round) {
      const double core = pace.core * (pace.shared_at_times && round / 10 % 2 == 1 ? 1.5 : 1);
      const double noise = 1 + 0.01 * (round % 3);
      record.seconds.samples.push_back(2e-5 * pace.code * noise * std::sqrt(core * pace.memory) +
                                       2 * pace.meeting_seconds);
      record.roofline.core_samples.push_back(3 / core);
      record.roofline.probe_samples.push_back(40 / pace.memory);
      record.roofline.team_samples.push_back(pace.meeting_seconds);
    }
    record.seconds.median = record.seconds.samples[11];
    return record;
  }

  int compare(const std::vector<Record>& after, const std::string& limit = "5") {
    for (const char* file : {"old.jsonl", "new.jsonl"}) dir.write(file, "");
    append_records(dir.path() / "old.jsonl", {timed("a", {}), timed("b", {})});
    append_records(dir.path() / "new.jsonl", after);
    return spmvlab({"compare", "old.jsonl", "new.jsonl", "--fail-slower", limit}).status;
  }
};

TEST_F(Compare, FailsOnASlowdownOfOneCaseOrOfAll) {
  EXPECT_EQ(compare({timed("a", {1.2}), timed("b", {0.7})}), 1);
  EXPECT_THAT(last.out, HasSubstr("1 faster, 1 slower."));
  EXPECT_EQ(compare({timed("a", {1.2}), timed("b", {1.2})}), 1);
  EXPECT_EQ(compare({timed("a", {1.2}), timed("b", {1.2})}, "25"), 0);
  EXPECT_EQ(compare({timed("a", {1.5, 1.2, 1.2})}), 1) << "a slower machine must not hide it";
  EXPECT_EQ(compare({timed("a", {1.25, 1.5, 1, 1e-6, false})}), 1) << "nor cores that are shared throughout";
  EXPECT_EQ(compare({timed("a", {1.3, 0.6})}), 1) << "nor a faster machine";
  EXPECT_THAT(last.err, Not(HasSubstr("warning")));
}

TEST_F(Compare, LeavesOutACaseWhoseMatrixIsAnother) {
  Record other = timed("b", {2});
  other.matrix.nnz = 7;
  EXPECT_EQ(compare({timed("a", {}), other}), 0);
  EXPECT_THAT(last.out, HasSubstr("1 not compared, 1 unclear."));
  EXPECT_THAT(last.err, HasSubstr("is another matrix"));
}

TEST_F(Compare, AllowsForWhatTheProbesShow) {
  for (const Pace pace :
       {Pace{}, {1, 1.5, 1}, {1, 1, 1.5}, {1, 0.7, 0.9}, {1, 0.5, 0.5}, {1, 2, 1, 1e-6, false}, {1, 1, 1, 4e-6}}) {
    EXPECT_EQ(compare({timed("a", pace), timed("b", pace)}), 0);
    EXPECT_THAT(last.out, HasSubstr("2 unclear."));
  }
}

TEST_F(Compare, NamesOtherMachinesAndCasesThatAreGoneOrBroken) {
  Record moved = timed("a", {});
  moved.provenance.cpu = "Other";
  EXPECT_EQ(compare({moved, timed("c", {})}), 0);
  EXPECT_THAT(last.err, HasSubstr("the machines differ: the CPU was '', and is 'Other'"));
  EXPECT_THAT(last.out, HasSubstr("2 not compared, 1 unclear."));
  moved.status = "failed";
  EXPECT_EQ(compare({moved, timed("b", {})}), 1);
  EXPECT_EQ(compare({timed("c", {})}), 2);
  EXPECT_THAT(last.err, HasSubstr("no case was timed in both"));
  EXPECT_EQ(compare({timed("a", {})}, "5,5"), 2);
}

TEST_F(Compare, ARunStoresItsProbesAndItsLadder) {
  const Record record =
      sweep(R"("matrices": "uniform:n=200000,row=4", "kernels": "sell", "ranks": 2, "threads": 1)").at(0);
  for (const auto* probe : {&record.roofline.core_samples, &record.roofline.team_samples})
    EXPECT_EQ(probe->size(), record.seconds.samples.size());
  EXPECT_EQ(spmvlab({"compare", "out", "out", "--fail-slower", "0"}).status, 0);
  const auto [values, padding, indices, x, y, write_allocate, buffers] = record.traffic.split;
  EXPECT_EQ(values, 8.0 * static_cast<double>(*record.matrix.nnz));
  EXPECT_EQ(y, 8.0 * 200'000);
  EXPECT_GT(buffers, 0);
  EXPECT_EQ(record.roofline.basis, "simulated");
  EXPECT_GT(record.traffic.levels.at(0).x_bytes, 4 * *x);
  EXPECT_EQ(record.disturbance.migrations, 0);
}

}  // namespace

}  // namespace spmvlab
