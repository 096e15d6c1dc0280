#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <map>
#include <set>

#include "analysis/models/comparison.hpp"
#include "analysis/report/terminal.hpp"
#include "analysis/report/text.hpp"
#include "analysis/results/store.hpp"
#include "experiments/cli/command.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

using report::Cell;

bool timed(const Record& record) { return record.ok() && record.seconds.median > 0.0; }

std::string change_of(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

void warn_of_differences(const Record::Provenance& before, const Record::Provenance& after) {
  using Provenance = Record::Provenance;
  for (const auto& [name, field] : {std::pair{"CPU", &Provenance::cpu},
                                    {"topology", &Provenance::topology},
                                    {"host", &Provenance::host},
                                    {"system", &Provenance::system}}) {
    if (before.*field != after.*field)
      std::cerr << report::one_line(fmt::format("warning: the machines differ: the {} was '{}', and is '{}'", name,
                                                before.*field, after.*field))
                << '\n';
  }
}

/// The cases of two runs, side by side.
class Comparison {
 public:
  explicit Comparison(double most_ratio) : most_ratio_(most_ratio) {}

  /// Either may be null.
  void add(const Record* before, const Record* after) {
    const bool both = before != nullptr && after != nullptr && timed(*before) && timed(*after);
    if (both && report::size_text(before->matrix) == report::size_text(after->matrix)) {
      add_timed(*before, *after);
      return;
    }
    if ((before == nullptr || !timed(*before)) && (after == nullptr || !timed(*after))) return;
    if (both && unlike_.insert(after->matrix.name).second)
      std::cerr << report::one_line(fmt::format("warning: {} is another matrix: it was {}, and is {}",
                                                after->matrix.name, report::size_text(before->matrix),
                                                report::size_text(after->matrix)))
                << '\n';
    const auto state = [](const Record* record) {
      if (record == nullptr) return std::string("absent");
      return timed(*record) ? report::duration(record->seconds.median) : record->status;
    };
    const bool broken = after != nullptr && after->status == "failed";
    faults += broken;
    add_row(broken ? "failed" : "not compared", {state(before), state(after), "", "", ""},
            before != nullptr ? *before : *after);
  }

  std::string text() const {
    std::vector<std::string> parts;
    parts.reserve(tally_.size());
    for (const auto& [verdict, count] : tally_) parts.push_back(fmt::format("{} {}", count, verdict));
    return aligned(table_) + "\n" + join(parts, ", ") +
           ".\nTimes are medians. The changes are means over the rounds: as measured, of the machine by its "
           "probes, and what\n"
           "is left for the code. A case is unclear while that range includes no change.\n" +
           (guessed_ ? "Some records have no probes, so their drift is a guess.\n" : "");
  }

  int compared = 0;
  int faults = 0;

 private:
  void add_timed(const Record& before, const Record& after) {
    const Change change = compare_cases(before, after);
    ++compared;
    faults += change.low > most_ratio_;
    guessed_ |= !change.probed;
    const auto range = [](double low, double high) { return change_of(low) + " to " + change_of(high); };
    add_row(std::array{"faster", "slower", "unclear"}[static_cast<size_t>(change.verdict())],
            {report::duration(before.seconds.median), report::duration(after.seconds.median), change_of(change.ratio),
             range(change.least_drift, change.most_drift), range(change.low, change.high)},
            after);
  }

  void add_row(const std::string& verdict, const std::array<std::string, 5>& figures, const Record& record) {
    ++tally_[verdict];
    std::vector<Cell>& row = table_.emplace_back(std::vector<Cell>{{"verdict", verdict}});
    for (size_t k = 0; const char* heading : {"old", "new", "measured", "machine", "code"})
      row.push_back({heading, figures[k++], Cell::Kind::kNumber});
    row.push_back({"case", record.case_id});
  }

  double most_ratio_;
  report::Table table_;
  std::map<std::string, int> tally_;
  std::set<std::string> unlike_;  ///< names that stand for two matrices
  bool guessed_ = false;
};

class Compare final : public Command {
  Usage usage() override {
    return {"compare",
            "Says for each case of two runs whether it got faster or slower, or that this is unclear",
            {{"OLD", "", "a results folder, or a results.jsonl file", &old_, true},
             {"NEW", "", "the same", &new_, true},
             {"--fail-slower", "PERCENT", "exit with 1 if a case is surely slower by more than this, or now fails",
              &limit_}},
            "Example:\n  spmvlab compare results/main results/branch --fail-slower 5"};
  }

  double most_ratio() const {
    if (limit_.empty()) return INFINITY;
    double percent = -1;
    const char* end = limit_.data() + limit_.size() - (limit_.ends_with('%') ? 1 : 0);
    if (std::from_chars(limit_.data(), end, percent).ptr != end || !std::isfinite(percent) || percent < 0)
      throw InputError("--fail-slower must be a percentage of 0 or more, such as 5 or 2.5, not '" + limit_ + "'");
    return 1 + percent / 100;
  }

  ExitStatus run() override {
    Comparison comparison(most_ratio());
    const std::vector<Record> before = read_run(old_);
    const std::vector<Record> after = read_run(new_);
    std::map<std::string, const Record*> unmatched;
    for (const Record& record : after)
      if (!unmatched.emplace(record.case_id, &record).second)
        throw InputError(new_ + " holds a case twice: " + record.case_id);
    std::set<std::string> seen;
    for (const Record& record : before) {
      if (!seen.insert(record.case_id).second) throw InputError(old_ + " holds a case twice: " + record.case_id);
      const auto match = unmatched.extract(record.case_id);
      comparison.add(&record, match ? match.mapped() : nullptr);
    }
    for (const auto& [id, record] : unmatched) comparison.add(nullptr, record);
    warn_of_differences(before[0].provenance, after[0].provenance);
    if (comparison.compared + comparison.faults == 0)
      throw InputError(fmt::format("no case was timed in both runs: one begins with {}, and the other with {}",
                                   before[0].case_id, after[0].case_id));
    std::cout << comparison.text();
    if (limit_.empty() || comparison.faults == 0) return kDone;
    std::cerr << "spmvlab: past the limit: " << report::counted(comparison.faults, "case", "cases") << '\n';
    return kFailed;
  }

  std::string old_;
  std::string new_;
  std::string limit_;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace spmvlab
