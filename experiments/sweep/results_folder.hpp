#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "experiments/sweep/fingerprint.hpp"
#include "runtime/process/files.hpp"

namespace spmvlab {

/// A run's folder, which no other run can have until this object or its process ends.
class ResultsFolder {
 public:
  /// Makes the folder if need be. Throws InputError, and changes no results, if it is in use, or if it holds results
  /// and `resume` is false or they have another fingerprint.
  ResultsFolder(std::filesystem::path path, const Fingerprint& fingerprint, bool resume);

  std::filesystem::path results() const;
  /// Each case's passes, until its record is among the results.
  std::filesystem::path passes() const { return path_ / "passes.jsonl"; }
  std::filesystem::path csv() const { return path_ / "results.csv"; }
  std::filesystem::path report() const { return path_ / "report.html"; }
  /// When the run first began: ISO 8601, UTC.
  const std::string& started() const { return started_; }

 private:
  std::filesystem::path fingerprint_file() const { return path_ / "fingerprint.json"; }
  bool holds_results() const;
  void lock();
  void begin(const Fingerprint& fingerprint);
  void take_up(const Fingerprint& fingerprint);

  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
  std::string started_;
};

}  // namespace spmvlab
