// Runs that are interrupted. Each is stopped at a point that the test has arranged, so none depends on timing.
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <set>

#include "analysis/results/store.hpp"
#include "runtime/process/process.hpp"
#include "tests/cli/program.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kMatrix = "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 2\n";

template <class Condition>
bool eventually(Condition holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) usleep(10'000);
  return holds();
}

int processes_that_mention(const std::string& word) {
  int count = 0;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    std::string command;
    std::getline(std::ifstream(entry.path() / "cmdline"), command);
    count += command.contains(word);
  }
  return count;
}

class Resume : public test::Program {
 protected:
  Resume() {
    environment["TMPDIR"] = fs::path(dir.write("tmp/empty", "")).parent_path();
    prefix = {"env", "--default-signal"};
    dir.write("m.mtx", kMatrix);
    // A launcher of one rank, which runs the commands in before-N ahead of the Nth launch.
    dir.write("launch.sh", R"sh(echo >>launches; n=$(wc -l <launches); [ ! -f before-$n ] || . ./before-$n
                                shift 2; exec "$@")sh");
  }

  /// Threads that share a CPU have no ceilings to measure, which keeps a launch short.
  void configure(const std::string& keys) const {
    dir.write("my.json", R"({"stop": {"max_seconds": 0}, "counters": "off", "simulation": "off", "threads": 2,
                             "pinning": {"cpus": [)" +
                             std::to_string(cpu) + "," + std::to_string(cpu) + "]}, " + keys + "}");
  }
  int run(std::vector<std::string> more = {"--resume"}) {
    more.insert(more.begin(), {"run", "my.json", "-o", "out"});
    return spmvlab(more).status;
  }
  void signal_at_launch(int launch, int signal) const {
    dir.write("before-" + std::to_string(launch), "kill -" + std::to_string(signal) + " $PPID; exit 1");
  }
  std::string text(const std::string& file) const { return test::read_file(dir.path() / file); }
  std::vector<Record> records(const std::string& file = "out") const { return read_records(dir.path() / file); }
  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> all;
    for (const auto& entry : fs::directory_iterator(dir.path() / "out"))
      all[entry.path().filename()] = text(entry.path());
    return all;
  }

  int cpu = sched_getcpu();
};

TEST_F(Resume, DoesOnlyTheRestAfterEachSignal) {
  dir.write("caf\xe9.mtx", kMatrix);
  configure(R"("matrices": "*.mtx", "kernels": ["coo", "auto", "blas"], "passes": 2, "launcher": "sh launch.sh")");
  signal_at_launch(2, SIGINT);
  signal_at_launch(4, SIGKILL);
  signal_at_launch(6, SIGTERM);
  ASSERT_EQ(run({}), 128 + SIGINT) << last.err;
  EXPECT_THAT(last.err, HasSubstr("repeat the command with --resume"));
  const std::vector<Record> first = records("out/passes.jsonl");
  ASSERT_EQ(first.size(), 2U);
  std::ofstream(dir.path() / "out/passes.jsonl", std::ios::app) << R"({"schema":1,"sta)";

  ASSERT_EQ(run(), 128 + SIGKILL) << last.err;
  const std::string finished = text("out/results.jsonl");
  ASSERT_EQ(records().size(), 3U);
  EXPECT_EQ(records()[0].seconds.samples.at(0), first[0].seconds.samples.at(0));
  std::ofstream(dir.path() / "out/results.jsonl", std::ios::app) << finished.substr(0, 100);
  EXPECT_EQ(spmvlab({"compare", "out", "out"}).status, 0) << last.err;
  EXPECT_THAT(last.err, HasSubstr("results.jsonl:4: leaving out"));

  ASSERT_EQ(run(), 128 + SIGTERM) << last.err;
  dir.write("out/.spmvlab-1.tmp", "half a report");
  ASSERT_EQ(run(), 0) << last.err;
  EXPECT_THAT(last.err, StartsWith("[1/1] m on 1x2, pass 2 of 2"));
  EXPECT_EQ(text("launches").size(), 4U + 3U);
  EXPECT_THAT(text("out/results.jsonl"), StartsWith(finished));
  std::set<std::string> ids;
  for (const Record& record : records()) {
    EXPECT_TRUE(ids.insert(record.case_id).second);
    EXPECT_EQ(record.status, record.kernel == "blas" ? "skipped" : "ok");
    EXPECT_EQ(record.seconds.samples_per_pass.size(), record.ok() ? 2U : 0U);
    EXPECT_EQ(record.matrix.nnz, 1);
    EXPECT_EQ(record.provenance.started, first[0].provenance.started);
  }
  EXPECT_EQ(ids.size(), 6U);
  using testing::Key;
  EXPECT_THAT(files(), ElementsAre(Key(".lock"), Key("fingerprint.json"), Key("report.html"), Key("results.csv"),
                                   Key("results.jsonl")));
}

TEST_F(Resume, AKilledRunKeepsItsResultsButNotItsFolderOrItsRanks) {
  configure(R"("matrices": "m.mtx", "ranks": 2, "kernels": ["faulty:setting=declines", "faulty:setting=hangs"],
               "plugins": ")" FAULTY_PLUGIN "\"");
  const std::vector<std::string> layout{"--set=threads=1"};
  Process first(
      {"sh", "-c", R"(echo $$ >pid; exec "$0" "$@")", SPMVLAB_PROGRAM, "run", "my.json", "-o", "out", layout[0]},
      {.environment = environment, .directory = dir.path()});
  ASSERT_TRUE(eventually(
      [&] { return fs::exists(dir.path() / "out/passes.jsonl") && text("out/passes.jsonl").ends_with('\n'); }));
  EXPECT_EQ(run({layout[0], "--resume"}), 2);
  EXPECT_THAT(last.err, HasSubstr("out is in use by another run"));
  EXPECT_GE(processes_that_mention(environment["TMPDIR"]), 3);  // mpirun and the ranks

  kill(std::stoi(text("pid")), SIGKILL);
  ASSERT_EQ(first.wait(60), 128 + SIGKILL);
  EXPECT_TRUE(eventually([&] { return processes_that_mention(environment["TMPDIR"]) == 0; }));
  EXPECT_EQ(records("out/passes.jsonl").at(0).reason, "as asked");
  EXPECT_EQ(run(layout), 2);
  EXPECT_THAT(last.err, HasSubstr("finish that run with --resume"));
}

TEST_F(Resume, NoWorkerIsLeftBehindALauncherThatPassesNoSignalOn) {
  dir.write("deaf.sh", R"(mpirun --allow-run-as-root --oversubscribe --bind-to none "$@"; true)");
  configure(R"("matrices": "m.mtx", "ranks": 2, "kernels": "faulty:setting=hangs", "timeout_seconds": 4,
               "launcher": "sh deaf.sh", "plugins": ")" FAULTY_PLUGIN "\"");
  EXPECT_EQ(run({"--set=threads=1"}), 1) << last.err;
  EXPECT_THAT(records().at(0).reason.value_or(""), HasSubstr("no progress in 4 s"));
  EXPECT_TRUE(eventually([&] { return processes_that_mention(environment["TMPDIR"]) == 0; }));
}

TEST_F(Resume, AFullDiskFailsNoCase) {
  configure(R"("matrices": "m.mtx", "kernels": ["coo", "sell"], "passes": 2, "launcher": "sh launch.sh")");
  dir.write("before-2", "prlimit --pid $PPID --fsize=$(($(wc -c <out/passes.jsonl) + 100))");
  dir.write("before-3", "prlimit --pid $PPID --fsize=1000; exit 1");  // like a worker that cannot write
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_EQ(run(), 1);
    EXPECT_THAT(last.err, AllOf(HasSubstr("File too large"), HasSubstr("--resume")));
    EXPECT_EQ(records("out/passes.jsonl").size(), 2U);
  }
  ASSERT_EQ(run(), 0) << last.err;
  EXPECT_EQ(records().at(1).seconds.samples_per_pass.size(), 2U);
}

TEST_F(Resume, NamesWhatHasChangedAndLosesNothing) {
  const fs::path programs = fs::path(SPMVLAB_PROGRAM).parent_path();
  for (const char* name : {"spmvlab", "spmvlab-worker"}) fs::copy(programs / name, dir.path() / name);
  fs::copy(FAULTY_PLUGIN, dir.path() / "my.so");
  prefix = {"sh", "-c", R"(shift; exec ./spmvlab "$@")", "sh"};
  configure(R"("matrices": "m.mtx", "kernels": "coo", "plugins": "my.so", "passes": 2, "launcher": "sh launch.sh")");
  signal_at_launch(2, SIGKILL);
  ASSERT_EQ(run(), 128 + SIGKILL) << last.err;
  const auto before = files();
  const auto expect_refusal = [&](int status, const std::string& thing) {
    EXPECT_EQ(status, 2);
    EXPECT_THAT(last.err, HasSubstr("began: the " + thing + ". "));
    EXPECT_EQ(files(), before);
  };
  expect_refusal(run({"--resume", "--set", "stop.precision=0.5"}), "config's key 'stop'");
  for (const auto& [kind, name] :
       {std::pair{"program ", "spmvlab"}, {"program ", "spmvlab-worker"}, {"plug-in ", "my.so"}}) {
    const fs::path file = dir.path() / name;
    std::ofstream(file, std::ios::app) << '\n';
    expect_refusal(run(), std::string(kind) + name);
    fs::resize_file(file, fs::file_size(file) - 1);
  }
  dir.write("m.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 3\n");
  expect_refusal(run(), "matrix file m.mtx");

  dir.write("m.mtx", kMatrix);
  dir.write("my.json", "// only a comment is new\n" + text("my.json"));
  signal_at_launch(3, SIGKILL);
  EXPECT_EQ(run(), 128 + SIGKILL) << last.err;
}

TEST_F(Resume, LeavesAFolderWithoutAFingerprintAlone) {
  configure(R"("matrices": "m.mtx")");
  for (const std::string name : {"results.jsonl", "results.csv", "report.html"}) {
    fs::remove_all(dir.path() / "out");
    dir.write("out/" + name, "earlier");
    EXPECT_EQ(run({}), 2);
    EXPECT_THAT(last.err, AllOf(HasSubstr("out already holds results"), Not(HasSubstr("resume"))));
    EXPECT_EQ(run(), 2);
    EXPECT_THAT(last.err, HasSubstr("no fingerprint.json"));
    EXPECT_THAT(files(), ElementsAre(testing::Pair(name, "earlier")));
  }
  EXPECT_EQ(spmvlab({"bench", "m.mtx", "--resume"}).status, 2);
  EXPECT_THAT(last.err, HasSubstr("add -o DIR"));
}

TEST_F(Resume, AJobScriptResumesAndKeepsNamesAsText) {
  const std::string name = "=it's \"<script>`touch bad`$(touch bad)\n#SBATCH";
  configure(R"("matrices": "m.mtx", "kernels": "coo", "launcher": "sh launch.sh")");
  fs::rename(dir.path() / "my.json", dir.path() / (name + ".json"));
  const auto submit = [&] {
    const fs::path log = dir.path() / "log";
    return Process({"sh", dir.write("job.sh", last.out)}, {environment, log, log}).wait(60);
  };
  ASSERT_EQ(spmvlab({"job", name + ".json", "-o", name}).status, 0) << last.err;
  EXPECT_THAT(last.out, HasSubstr("--job-name=spmvlab--it-s---script--touch-bad---touch-bad---SBATCH\n"));
  signal_at_launch(1, SIGTERM);
  EXPECT_EQ(submit(), 128 + SIGTERM) << text("log");
  EXPECT_EQ(submit(), 0) << text("log");
  EXPECT_EQ(records(name).size(), 1U);
  EXPECT_FALSE(fs::exists(dir.path() / "bad"));

  spmvlab({"job", name + ".json"});
  environment["SLURM_JOB_ID"] = "7";
  for (const int launch : {3, 4}) {
    signal_at_launch(launch, SIGTERM);
    EXPECT_EQ(submit(), 128 + SIGTERM) << text("log");
  }
  const std::vector<fs::path> folders(fs::directory_iterator(dir.path() / "results"), {});
  ASSERT_EQ(folders.size(), 1U);
  EXPECT_THAT(folders[0].string(), testing::EndsWith("SBATCH-7"));
}

}  // namespace
}  // namespace spmvlab
