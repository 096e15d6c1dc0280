// Preloaded into a program, this makes the real likwid see an AMD CPU whose registers are a file in memory. likwid is
// held to direct access, so it never starts its daemon, and no path to real registers is ever opened.
//
//   FAKE_REGISTERS_BYTES  memory traffic of each socket between a start and a stop: a number, of which a multiple of
//                         1024 is exact, or a multiple of the truth such as 1x. A list gives a process's measurements
//                         in turn, and its last item repeats
//   FAKE_REGISTERS_FLOPS  flops of each CPU between a start and a stop
//   FAKE_REGISTERS_CPU    zen2 (the default: one group), zen3 (three groups) or unknown
//   FAKE_REGISTERS_FAULT  denied, crash or exit on opening the registers; or io, which fails every write

#undef _FILE_OFFSET_BITS  // it would rename the definitions below to open64 and so on, and likwid would miss them

#include <dlfcn.h>
#include <fcntl.h>
#include <likwid.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "tests/runtime/counters/touched_memory.hpp"

#define REAL(name) reinterpret_cast<decltype(&::name)>(hidden_definition(#name))

namespace {

/// likwid's tools are Lua scripts, which load the library where RTLD_NEXT does not look.
void* hidden_definition(const char* name) {
  void* next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : dlsym(dlopen("liblikwid.so", RTLD_LAZY), name);
}

constexpr off_t word = sizeof(uint64_t);
constexpr off_t file_bytes = (word << 32) + 1;  // sparse; the odd size tells a register file from any other
constexpr off_t flop_control = 0xC0010204;      // each counter is the register after its control
constexpr off_t memory_control = 0xC0010240;
constexpr uint64_t enabled = 1 << 22;

const char* setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

bool cpu_is(std::string_view name) { return name == setting("FAKE_REGISTERS_CPU", "zen2"); }
bool fault_is(std::string_view name) { return name == setting("FAKE_REGISTERS_FAULT", ""); }

bool is_register_file(int file) {
  struct stat status{};
  return fstat(file, &status) == 0 && status.st_size == file_bytes;
}

int open_register_file() {
  if (fault_is("crash")) std::raise(SIGSEGV);
  if (fault_is("exit")) std::exit(1);
  if (fault_is("denied")) {
    errno = EACCES;
    return -1;
  }
  const int file = memfd_create("fake-registers", MFD_CLOEXEC);
  return ftruncate(file, file_bytes) == 0 ? file : -1;
}

uint64_t load(int file, off_t address) {
  uint64_t value = 0;
  REAL(pread)(file, &value, word, address * word);
  return value;
}

int measurements = 0;

/// The item of FAKE_REGISTERS_BYTES for this measurement: its number, and whether that multiplies the truth.
std::pair<double, bool> scripted_bytes() {
  char* end = nullptr;
  const char* item = setting("FAKE_REGISTERS_BYTES", "1048576");
  for (int i = 0; i < measurements && std::strchr(item, ',') != nullptr; ++i) item = std::strchr(item, ',') + 1;
  const double number = std::strtod(item, &end);
  return {number, *end == 'x'};
}

/// Undoes the formula of likwid's group. The truth is that of work which reads and writes back what it touches, once.
uint64_t memory_events() {
  const auto [number, of_truth] = scripted_bytes();
  ++measurements;
  const auto lines = static_cast<uint64_t>(of_truth ? number * 2 * touched_bytes() : number) / 64;
  if (cpu_is("zen3")) return lines / 2;  // MEM1 and MEM2 each see half of the channels
  return lines * REAL(get_numaTopology)()->numberOfNodes / REAL(get_cpuTopology)()->numSockets / 4;
}

uint64_t flop_events() { return std::strtoull(setting("FAKE_REGISTERS_FLOPS", "1000000"), nullptr, 10); }

void store(int file, off_t address, uint64_t value) {
  const bool is_control = address == flop_control || address == memory_control;
  if (address == memory_control && (value & enabled) != 0 && scripted_bytes().second) forget_touches();
  if (is_control && (load(file, address) & ~value & enabled) != 0) {
    const uint64_t events = address == memory_control ? memory_events() : flop_events();
    store(file, address + 1, load(file, address + 1) + events);
  }
  REAL(pwrite)(file, &value, word, address * word);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved ones
extern "C" {

int open(const char* path, int flags, ...) {
  const std::string_view name = path;
  if (name.starts_with("/dev/msr") || (name.starts_with("/dev/cpu/") && name.contains("/msr"))) {
    return open_register_file();
  }
  mode_t mode = 0;
  if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
    va_list arguments;
    va_start(arguments, flags);
    mode = va_arg(arguments, mode_t);
    va_end(arguments);
  }
  return REAL(open)(path, flags, mode);
}

ssize_t pread(int file, void* data, size_t bytes, off_t offset) {
  if (!is_register_file(file)) return REAL(pread)(file, data, bytes, offset);
  // A marker region reads the counters while they run.
  if (offset == flop_control + 1 && (load(file, flop_control) & enabled) != 0)
    store(file, offset, load(file, offset) + flop_events());
  return REAL(pread)(file, data, bytes, offset * word);
}

ssize_t pwrite(int file, const void* data, size_t bytes, off_t offset) {
  if (!is_register_file(file)) return REAL(pwrite)(file, data, bytes, offset);
  if (fault_is("io")) {
    errno = EIO;
    return -1;
  }
  store(file, offset, *static_cast<const uint64_t*>(data));
  return word;
}

// The names under which a likwid built with large-file support calls the same three.
[[gnu::alias("open")]] int open64(const char*, int, ...);
[[gnu::alias("pread")]] ssize_t pread64(int, void*, size_t, off64_t);
[[gnu::alias("pwrite")]] ssize_t pwrite64(int, const void*, size_t, off64_t);

int topology_init() {
  const int status = REAL(topology_init)();
  static char zen2[] = "zen2";
  static char zen3[] = "zen3";
  CpuInfo& cpu = *REAL(get_cpuInfo)();
  cpu.isIntel = 0;
  cpu.family = cpu_is("zen3") ? 0x19 : 0x17;
  cpu.model = cpu_is("zen3") ? 0x01 : 0x31;
  cpu.short_name = cpu_is("zen3") ? zen3 : zen2;
  if (cpu_is("unknown")) cpu.short_name = nullptr;
  return status;
}

int HPMinit() {
  REAL(HPMmode)(ACCESSMODE_DIRECT);
  return REAL(HPMinit)();
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
