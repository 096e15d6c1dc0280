#include "runtime/process/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <limits>
#include <system_error>
#include <thread>

#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();

std::vector<std::string> environment_with(const std::map<std::string, std::string>& extra) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!extra.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : extra) entries.emplace_back(name).append("=").append(value);
  return entries;
}

std::vector<char*> c_strings(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

/// Appending lets both streams share one file.
std::optional<Descriptor> open_output(const std::filesystem::path& file) {
  if (file.empty()) return std::nullopt;
  return std::make_optional<Descriptor>(file, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
}

[[noreturn]] void cannot_start(const std::string& program, const std::filesystem::path& directory, int error) {
  std::string message = "cannot start '" + program + "'";
  if (!directory.empty() && !std::filesystem::is_directory(directory)) {
    message += " in " + directory.string();
  } else if (error == ENOENT) {
    message += " (is it installed, and in PATH?)";
  }
  throw std::system_error(error, std::generic_category(), message);
}

}  // namespace

Process::Process(const std::vector<std::string>& argv, const ProcessOptions& options)
    : grace_seconds_(options.grace_seconds) {
  // Everything is prepared first: after a fork in a threaded program, the child may not allocate.
  const std::string& program = argv.at(0);
  const auto environment = environment_with(options.environment);
  const auto c_argv = c_strings(argv);
  const auto c_environment = c_strings(environment);
  const Descriptor in("/dev/null", O_RDONLY);
  const auto out = open_output(options.stdout_file);
  const auto err = open_output(options.stderr_file);
  const pid_t parent = getpid();

  // A successful exec closes this pipe, and a failed one sends errno through it.
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) cannot_start(program, {}, errno);
  const Descriptor failure(ends[0]);
  {
    const Descriptor report(ends[1]);
    pid_ = fork();
    if (pid_ < 0) cannot_start(program, {}, errno);
    if (pid_ == 0) {
      std::signal(SIGTERM, SIG_DFL);  // until the exec, a handler of ours would swallow it
      const bool ready = prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent &&
                         dup2(in.number(), STDIN_FILENO) >= 0 && (!out || dup2(out->number(), STDOUT_FILENO) >= 0) &&
                         (!err || dup2(err->number(), STDERR_FILENO) >= 0) &&
                         (options.directory.empty() || chdir(options.directory.c_str()) == 0);
      if (ready) execvpe(program.c_str(), c_argv.data(), c_environment.data());
      const int error = errno;
      [[maybe_unused]] const ssize_t sent = write(report.number(), &error, sizeof error);
      _exit(127);
    }
  }
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.number(), &error, sizeof error)) > 0) {
    wait(kForever);
    cannot_start(program, options.directory, error);
  }
}

std::optional<int> Process::wait(double timeout_seconds) noexcept {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  const auto start = Clock::now();
  // Waking often would disturb a child that is timing kernels on every core, so the pauses grow.
  double pause = 1e-3;
  while (!status_) {
    int raw = 0;
    const pid_t ended = waitpid(pid_, &raw, WNOHANG);
    const double left = timeout_seconds - Seconds(Clock::now() - start).count();
    if (ended == pid_) {
      status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    } else if (ended < 0) {
      status_ = 255;  // SIGCHLD is ignored, so the child is gone and its status with it
    } else if (left <= 0) {
      break;
    } else {
      std::this_thread::sleep_for(Seconds(std::min(pause, left)));
      if (pause < 0.04) pause *= 1.25;
    }
  }
  return status_;
}

void Process::terminate() noexcept {
  if (wait(0)) return;
  kill(pid_, SIGTERM);
  if (wait(grace_seconds_)) return;
  kill(pid_, SIGKILL);
  wait(kForever);
}

}  // namespace spmvlab
