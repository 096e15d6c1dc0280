#include "experiments/sweep/launcher.hpp"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"
#include "runtime/process/interruption.hpp"
#include "runtime/process/lifeline.hpp"
#include "runtime/process/process.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

std::string describe_exit(int status, const fs::path& log) {
  std::string text = status > 128
                         ? fmt::format("the worker died of signal {} ({})", status - 128, strsignal(status - 128))
                         : fmt::format("the worker ended with status {}", status);
  std::istringstream lines(read_text(log));
  int shown = 0;
  for (std::string line; shown < 3 && std::getline(lines, line);)
    if (line.find_first_not_of("-= ") != std::string::npos) text += (shown++ == 0 ? ": " : " ") + line.substr(0, 200);
  return text;
}

/// The whole lines that a file has gained since `position`. It is opened anew, since only that makes a network file
/// system show what another node has written.
std::vector<std::string> new_lines(const fs::path& file, std::streamoff& position) {
  std::ifstream in(file);
  in.seekg(position);
  std::vector<std::string> lines;
  for (std::string line; std::getline(in, line) && !in.eof(); position += std::ssize(line) + 1) lines.push_back(line);
  return lines;
}

/// Throws if workers that ended badly were not at fault, so that no case is recorded as failed for it.
void rule_out_other_causes(int status, const fs::path& events_file) {
  // A batch system signals a job's processes one by one, and ours may be the last.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  throw_if_interrupted();
  if (status == 128 + SIGXFSZ) throw std::system_error(EFBIG, std::generic_category(), "the worker cannot write");
  append_file(events_file, std::string(1 << 20, '\n'));  // a worker cannot report that it has no room to report
}

}  // namespace

fs::path worker_program() { return fs::canonical("/proc/self/exe").parent_path() / "spmvlab-worker"; }

std::optional<std::string> run_workers(const Cluster& cluster, const Job& job, const Launch& launch) {
  // Other nodes have temporary folders of their own.
  const TemporaryDir folder(cluster.addresses.empty() ? fs::temp_directory_path() : fs::current_path());
  const fs::path job_file = folder.path() / "job";
  const fs::path events_file = folder.path() / "events";
  const fs::path log = folder.path() / "log";
  append_file(job_file, encode(job));
  append_file(events_file, "");
  const Lifeline lifeline(job_file);
  std::streamoff events_read = 0;
  // Only a product's Y may reach standard output.
  Process workers(launch_command(cluster, job.layout, launch.oversubscribed, {worker_program(), job_file, events_file}),
                  {.stdout_file = job.y_file.empty() ? log : "", .stderr_file = log});

  std::optional<Event> ending;
  std::optional<int> status;
  for (auto heard = Clock::now(); !status;) {
    status = workers.wait(0.25);
    for (const std::string& line : new_lines(events_file, events_read)) {
      heard = Clock::now();
      const Event event = decode_event(line);
      if (event.kind == Event::Kind::bad_input || event.kind == Event::Kind::failure) ending = event;
      if (launch.on_event) launch.on_event(event);
    }
    throw_if_interrupted();
    if (launch.on_wait) launch.on_wait();
    if (!status && launch.silent_seconds > 0 &&
        Clock::now() - heard > std::chrono::duration<double>(launch.silent_seconds))
      return fmt::format("no progress in {:g} s (timeout_seconds)", launch.silent_seconds);
  }
  if (ending && ending->kind == Event::Kind::bad_input) throw InputError(ending->text);
  if (*status != 0) rule_out_other_causes(*status, events_file);
  if (ending) return ending->text;
  if (*status != 0) return describe_exit(*status, log);
  return std::nullopt;
}

}  // namespace spmvlab
