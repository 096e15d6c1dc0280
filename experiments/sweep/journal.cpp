#include "experiments/sweep/journal.hpp"

#include "analysis/models/conclusion.hpp"
#include "analysis/results/store.hpp"
#include "experiments/config/document.hpp"

namespace spmvlab {
namespace {

/// Storing alters a file's name that is not UTF-8.
std::string stored_id(const Record& record) {
  return Json(record.case_id).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Journal::Journal(const ResultsFolder& folder) : folder_(folder), records_(read_records(folder.results())) {
  for (size_t place = 0; place < records_.size(); ++place) place_of_[stored_id(records_[place])] = place;
  if (!std::filesystem::exists(folder.passes())) return;
  for (const Record& pass : read_records(folder.passes())) passes_[stored_id(pass)].push_back(pass);
}

bool Journal::needs_pass(const Record& planned, int pass) const {
  const std::string id = stored_id(planned);
  if (!planned.ok() || place_of_.contains(id)) return false;
  const auto earlier = passes_.find(id);
  return earlier == passes_.end() || (std::ssize(earlier->second) <= pass && earlier->second.back().ok());
}

const Record& Journal::first_pass(const Record& planned) const { return passes_.at(stored_id(planned)).front(); }

std::optional<Record::Matrix> Journal::counted_matrix(const MatrixPlan& plan) const {
  for (const Group& group : plan.groups) {
    for (const Record& planned : group.cases) {
      const std::string id = stored_id(planned);
      const Record* known = passes_.contains(id) ? &first_pass(planned) : &planned;
      if (place_of_.contains(id)) known = &records_[place_of_.at(id)];
      if (known->matrix.nnz) return known->matrix;
    }
  }
  return std::nullopt;
}

void Journal::add_pass(const Record& pass) {
  append_records(folder_.passes(), {pass});
  passes_[stored_id(pass)].push_back(pass);
}

void Journal::conclude(const std::vector<Record>& planned, const std::optional<Record::Matrix>& counted) {
  std::vector<Record> fresh;
  for (const Record& one : planned) {
    const std::string id = stored_id(one);
    if (place_of_.try_emplace(id, records_.size() + fresh.size()).second) {
      Record& record = fresh.emplace_back(one.ok() ? spmvlab::conclude(passes_.at(id)) : one);
      if (counted && !record.matrix.nnz) record.matrix = *counted;
    }
    passes_.erase(id);
  }
  append_records(folder_.results(), fresh);
  records_.insert(records_.end(), fresh.begin(), fresh.end());
  if (passes_.empty()) std::filesystem::remove(folder_.passes());
}

}  // namespace spmvlab
