#include "runtime/process/process.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "runtime/process/files.hpp"
#include "runtime/process/free_memory.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

bool appears(const fs::path& file) {
  for (int tries = 0; tries < 1000 && !fs::exists(file); ++tries) usleep(10'000);
  return fs::exists(file);
}

TEST(Process, GivesTheExitStatusOrTheSignal) {
  Process exits({"sh", "-c", "exit 3"});
  EXPECT_EQ(exits.wait(10), 3);
  EXPECT_EQ(exits.wait(0), 3);
  EXPECT_EQ(Process({"sh", "-c", "kill -KILL $$"}).wait(10), 128 + SIGKILL);
}

TEST(Process, PassesArgumentsEnvironmentAndDirectory) {
  const TemporaryDir dir;
  const auto log = dir.path() / "log";
  Process child({"sh", "-c", R"(cat; echo "$0 $HOME"; ls >&2)", "a `b` $c"},
                {.environment = {{"HOME", "/else"}}, .stdout_file = log, .stderr_file = log, .directory = dir.path()});
  ASSERT_EQ(child.wait(10), 0);
  EXPECT_EQ(read_text(log), "a `b` $c /else\nlog\n");
}

TEST(Process, NamesAProgramThatIsMissing) {
  EXPECT_THAT([] { Process({"spmvlab-no-such-program"}); },
              ThrowsMessage<std::system_error>(HasSubstr("cannot start 'spmvlab-no-such-program'")));
}

TEST(Process, TimesOutAndTerminates) {
  Process child({"sleep", "60"});
  EXPECT_EQ(child.wait(0.02), std::nullopt);
  child.terminate();
  EXPECT_EQ(child.wait(0), 128 + SIGTERM);
}

TEST(Process, KillsAChildThatIgnoresTermination) {
  const TemporaryDir dir;
  Process child({"sh", "-c", "trap '' TERM; : > ready; exec sleep 60"},
                {.directory = dir.path(), .grace_seconds = 0.02});
  ASSERT_TRUE(appears(dir.path() / "ready"));
  child.terminate();
  EXPECT_EQ(child.wait(0), 128 + SIGKILL);
}

TEST(Process, EndsWithItsParent) {
  const TemporaryDir dir;
  if (fork() == 0) {
    const Process child({"sh", "-c", "trap ': > ended; exit' TERM; : > ready; for i in $(seq 400); do sleep .05; done"},
                        {.directory = dir.path()});
    _exit(appears(dir.path() / "ready") ? 0 : 1);  // runs no destructor, like a crash
  }
  EXPECT_TRUE(appears(dir.path() / "ended"));
}

TEST(Files, WriteReplacesAndLeavesNothingBehind) {
  fs::path folder;
  {
    const TemporaryDir dir;
    folder = dir.path();
    write_file(folder / "a", "the old text");
    write_file(folder / "a", "new");
    EXPECT_EQ(read_text(folder / "a"), "new");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  }
  EXPECT_FALSE(fs::exists(folder));
}

TEST(Files, WriteGoesThroughALink) {
  const test::ScratchDir dir;
  fs::create_symlink(dir.write("target", "old"), dir.path() / "link");
  write_file(dir.path() / "link", "new");
  EXPECT_EQ(read_text(dir.path() / "target"), "new");
}

TEST(Files, ErrorsNameThePlace) {
  const TemporaryDir dir;
  EXPECT_THAT([&] { write_file(dir.path() / "absent" / "a", "text"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("absent")));
  EXPECT_THAT([] { append_file("/dev/full", "text"); }, ThrowsMessage<std::system_error>(HasSubstr("/dev/full")));
}

TEST(FreeMemory, IsTheLeastThatTheNodeAndAnyEnclosingGroupLeave) {
  const test::ScratchDir root;
  root.write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 100 kB\n");
  EXPECT_EQ(free_memory(1, root.path()).bytes, 102'400);

  root.write("proc/self/cgroup", "4:memory:/docker/hidden\n0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/memory.max", "50000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 2000\nfile 40000\n");
  EXPECT_EQ(free_memory(4, root.path()).bytes, 48'000);

  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "30000\n");
  root.write("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 5000\n");
  EXPECT_EQ(free_memory(1, root.path()).bytes, 25'000);
  EXPECT_THAT(free_memory(1, root.path()).limit, HasSubstr("cgroup"));
}

}  // namespace
}  // namespace spmvlab
