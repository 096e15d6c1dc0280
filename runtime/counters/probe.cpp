// The child writes down, before each step, what it will mean if that step never returns. Its last note is the verdict.
#include <fmt/core.h>
#include <likwid.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <system_error>

#include "runtime/counters/counters.hpp"
#include "runtime/counters/session.hpp"
#include "runtime/counters/shield.hpp"

namespace spmvlab {
namespace {

constexpr unsigned patience_seconds = 30;

/// Lives in memory that the child shares with its parent.
struct Verdict {
  bool available;
  char reason[512];
  char advice[1024];

  void note(const std::string& why, const std::string& what_to_do) {
    std::snprintf(reason, sizeof reason, "%s", why.c_str());
    std::snprintf(advice, sizeof advice, "%s", what_to_do.c_str());
  }
};

/// The kernel registers a core PMU as "cpu", or else as a device that lists its CPUs (hybrid Intel, Arm).
bool kernel_sees_counters() {
  std::error_code no_sysfs;
  for (const auto& device : std::filesystem::directory_iterator("/sys/bus/event_source/devices", no_sysfs)) {
    if (device.path().filename() == "cpu" || std::filesystem::exists(device.path() / "cpus", no_sysfs)) return true;
  }
  return false;
}

std::string access_advice(int cpu) {
  const Likwid_Configuration& config = *get_configuration();
  if (config.daemonMode == ACCESSMODE_PERF) return "Allow perf events: sudo sysctl kernel.perf_event_paranoid=0";
  struct stat file{};
  if (stat(fmt::format("/dev/cpu/{}/msr", cpu).c_str(), &file) != 0) {
    return "There is no /dev/cpu/N/msr: run 'sudo modprobe msr', and pass those devices to a container.";
  }
  if (geteuid() != 0 && config.daemonMode == ACCESSMODE_DIRECT)
    return "This likwid opens /dev/cpu/N/msr itself: run as root.";
  if (geteuid() != 0 && stat(config.daemonPath, &file) == 0 && (file.st_mode & S_ISUID) == 0) {
    return fmt::format("likwid's access daemon needs root's rights: sudo chmod u+s {}", config.daemonPath);
  }
  return "Run 'likwid-perfctr -C 0 -g CLOCK true' for likwid's own message. Kernel lockdown (Secure Boot), a lock in "
         "/var/run/likwid.lock and another profiler all keep the counters closed.";
}

void examine(Verdict& verdict) {
  verdict.note("likwid cannot start", "Install likwid's access daemon, likwid-accessD (Debian: the package likwid).");
  if (topology_init() != 0) return;

  // Settled before perfmon_init, which spends a second on the clock and may crash on an unknown CPU.
  const CpuInfo& info = *get_cpuInfo();
  if (info.short_name == nullptr) {
    verdict.note(fmt::format("likwid does not know this CPU (family {}, model {})", info.family, info.model),
                 "Build against a likwid release that lists this CPU, if there is one.");
    return;
  }
  verdict.note(fmt::format("likwid has no group for memory traffic or flops on this CPU ({})", info.short_name),
               "Install likwid's group files (Debian: the package likwid), or a newer release of likwid.");
  if (local_groups().empty()) return;

  const int cpu = sched_getcpu();
  const std::string advice = access_advice(cpu);
  verdict.note("likwid cannot open the counters", advice);
  try {
    LikwidSession session({cpu});
    verdict.note("likwid cannot program the counters", advice);
    verdict.available = session.start(0) && session.stop();
  } catch (const std::exception& error) {
    verdict.note(error.what(), advice);
  }
}

/// Returns the child's wait status.
int examine_in_child(Verdict& verdict) {
  const Shield inherited_silence;
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no status to wait for
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start the probe for counters");
  if (child == 0) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    alarm(patience_seconds);
    [&]() noexcept { examine(verdict); }();  // NOLINT(bugprone-exception-escape): never unwind into the parent's code
    _exit(0);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

CounterSupport probe() {
  void* shared = mmap(nullptr, sizeof(Verdict), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  Verdict& note = *new (shared) Verdict{};
  const int status = examine_in_child(note);
  const Verdict verdict = note;
  munmap(shared, sizeof(Verdict));
  if (verdict.available && status == 0) return {true, "", ""};

  CounterSupport support{false, verdict.reason, verdict.advice};
  if (WIFSIGNALED(status)) support.reason += fmt::format(" (it ended with: {})", strsignal(WTERMSIG(status)));
  if (!kernel_sees_counters()) {
    support.advice =
        "The kernel sees no hardware counters, as in most virtual machines: use bare metal, or a guest "
        "with a virtual PMU.\n" +
        support.advice;
  }
  return support;
}

}  // namespace

CounterSupport probe_counters() {
  static const CounterSupport support = probe();
  return support;
}

}  // namespace spmvlab
