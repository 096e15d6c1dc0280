#include "experiments/sweep/journal.hpp"

#include "analysis/models/conclusion.hpp"
#include "analysis/results/store.hpp"

namespace spmvlab {

Journal::Journal(const ResultsFolder& folder) : folder_(folder), records_(read_records(folder.results())) {
  for (size_t place = 0; place < records_.size(); ++place) place_of_[records_[place].case_id] = place;
  if (!std::filesystem::exists(folder.passes())) return;
  for (const Record& pass : read_records(folder.passes())) passes_[pass.case_id].push_back(pass);
}

bool Journal::needs_pass(const Record& planned, int pass) const {
  const std::string& id = planned.case_id;
  if (!planned.ok() || place_of_.contains(id)) return false;
  const auto earlier = passes_.find(id);
  return earlier == passes_.end() || (std::ssize(earlier->second) <= pass && earlier->second.back().ok());
}

const Record& Journal::first_pass(const Record& planned) const { return passes_.at(planned.case_id).front(); }

std::optional<Record::Matrix> Journal::counted_matrix(const MatrixPlan& plan) const {
  for (const Group& group : plan.groups) {
    for (const Record& planned : group.cases) {
      const std::string& id = planned.case_id;
      const Record* known = passes_.contains(id) ? &first_pass(planned) : &planned;
      if (place_of_.contains(id)) known = &records_[place_of_.at(id)];
      if (known->matrix.nnz) return known->matrix;
    }
  }
  return std::nullopt;
}

void Journal::add_pass(const Record& pass) {
  append_records(folder_.passes(), {pass});
  passes_[pass.case_id].push_back(pass);
}

void Journal::conclude(const std::vector<Record>& planned, const std::optional<Record::Matrix>& counted) {
  std::vector<Record> fresh;
  for (const Record& one : planned) {
    const std::string& id = one.case_id;
    if (place_of_.try_emplace(id, records_.size() + fresh.size()).second) {
      Record& record = fresh.emplace_back(one.ok() ? spmvlab::conclude(passes_.at(id)) : one);
      if (counted && !record.matrix.nnz) record.matrix = *counted;
    }
    passes_.erase(id);
  }
  append_records(folder_.results(), fresh);
  records_.append_range(fresh);
  if (passes_.empty()) std::filesystem::remove(folder_.passes());
}

}  // namespace spmvlab
