#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/sweep/results_folder.hpp"

namespace spmvlab {

/// What a run has measured, now or before an interruption. Each addition is on the disk when it returns, and a pass
/// stays there until its case's record is, so the run may be killed at any moment.
class Journal {
 public:
  explicit Journal(const ResultsFolder& folder);

  /// Whether a planned case still needs its pass of this number, counted from 0.
  bool needs_pass(const Record& planned, int pass) const;
  const Record& first_pass(const Record& planned) const;
  /// The plan's matrix, if a worker has counted its entries.
  std::optional<Record::Matrix> counted_matrix(const MatrixPlan& plan) const;
  /// Of the cases that are concluded, in the order of the file.
  const std::vector<Record>& records() const { return records_; }

  void add_pass(const Record& pass);
  /// Stores the record of each planned case that has none yet, and forgets their passes.
  void conclude(const std::vector<Record>& planned, const std::optional<Record::Matrix>& counted);

 private:
  const ResultsFolder& folder_;
  std::vector<Record> records_;
  std::map<std::string, size_t> place_of_;  ///< in `records_`, by the case's id
  std::map<std::string, std::vector<Record>> passes_;
};

}  // namespace spmvlab
