#include "experiments/sweep/results_folder.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>

#include <cerrno>
#include <iostream>

#include "analysis/results/store.hpp"
#include "experiments/config/document.hpp"
#include "kernels/core/error.hpp"
#include "runtime/process/output_file.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

}  // namespace

ResultsFolder::ResultsFolder(fs::path path, const Fingerprint& fingerprint, bool resume) : path_(std::move(path)) {
  const std::string taken = path_.string() + " already holds results";
  try {
    // Before the lock, so that nothing is added to a folder that is not ours.
    if (holds_results() && !fs::exists(fingerprint_file()))
      throw InputError(taken +
                       (resume ? ", but no fingerprint.json, which earlier releases did not write. Nothing shows that "
                                 "they are of the same matrices, config and program, so they cannot be resumed"
                               : "") +
                       "; choose another folder with -o");
    fs::create_directories(path_);
    lock();
    if (!holds_results()) {
      if (resume) std::cerr << path_.string() << " holds nothing to resume, so the run starts anew\n";
      begin(fingerprint);
    } else if (resume) {
      take_up(fingerprint);
    } else {
      throw InputError(taken + "; choose another folder with -o, or finish that run with --resume");
    }
    append_records(results(), {});
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

fs::path ResultsFolder::results() const { return path_ / kResultsFile; }

bool ResultsFolder::holds_results() const {
  return fs::exists(results()) || fs::exists(passes()) || fs::exists(csv()) || fs::exists(report());
}

void ResultsFolder::lock() {
  // The file is never removed, or two runs could each lock a file of this name.
  if (flock(lock_.emplace(path_ / ".lock", O_RDWR | O_CREAT).number(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) throw InputError(path_.string() + " is in use by another run");
  std::cerr << "spmvlab: the file system of " << path_.string() << " has no locks; start no second run in it\n";
}

void ResultsFolder::begin(const Fingerprint& fingerprint) {
  started_ = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  write_file(fingerprint_file(), json_text({{"started", started_}, {"inputs", fingerprint}}, 2) + '\n');
}

void ResultsFolder::take_up(const Fingerprint& fingerprint) {
  Fingerprint before;
  try {
    const Json stored = Json::parse(read_text(fingerprint_file()));
    stored.at("started").get_to(started_);
    stored.at("inputs").get_to(before);
  } catch (const Json::exception&) {
    throw InputError(fmt::format("cannot resume {}: {} is damaged", path_.string(), fingerprint_file().string()));
  }
  const auto changed = differences(before, fingerprint);
  if (!changed.empty())
    throw InputError(
        fmt::format("cannot resume {}. Changed since that run began: {}. Its results are untouched; undo "
                    "the change, or choose another folder with -o",
                    path_.string(), join(changed, "; ")));
  OutputFile::remove_drafts(path_);
}

}  // namespace spmvlab
