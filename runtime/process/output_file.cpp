#include "runtime/process/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "kernels/core/error.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDraftPrefix = ".spmvlab-";
constexpr const char* kDraftEnding = ".tmp";

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), file_(nullptr, std::fclose) {
  if (is_stream(path_)) {
    file_.reset(std::fopen(path_.c_str(), "ae"));
    check(file_ != nullptr);
    return;
  }
  std::error_code absent;
  target_ = fs::canonical(path_, absent);
  if (absent) target_ = path_;
  temporary_ = fs::path(target_).replace_filename(kDraftPrefix + std::to_string(std::random_device()()) + kDraftEnding);
  file_.reset(std::fopen(temporary_.c_str(), "wxe"));
  check(file_ != nullptr);
  if (std::error_code ignored; !absent)
    fs::permissions(temporary_, fs::status(target_, ignored).permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void OutputFile::commit() {
  check(std::fflush(file_.get()) == 0);
  if (temporary_.empty()) return;
  check(fsync(fileno(file_.get())) == 0);
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void OutputFile::remove_drafts(const std::string& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (const std::string name = entry.path().filename();
        name.starts_with(kDraftPrefix) && name.ends_with(kDraftEnding))
      fs::remove(entry);
}

void OutputFile::check(bool succeeded) const {
  if (succeeded) return;
  const char* cause = std::strerror(errno);
  throw InputError(path_ + ": cannot write: " + cause);
}

}  // namespace spmvlab
