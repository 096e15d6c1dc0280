#include "runtime/counters/counters.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <stdexcept>

#include "kernels/core/error.hpp"
#include "runtime/counters/session.hpp"

namespace spmvlab {
namespace {

/// One quantity, put together from the groups that each measure a part of it.
class Tally {
 public:
  explicit Tally(const char* what) : what_(what) {}

  void add(const std::string& group, std::optional<double> part) {
    ++parts_;
    if (!part) {
      fault_ = fmt::format("{}: likwid could not read its group {}", what_, group);
    } else {
      sum_ += *part;
    }
  }

  /// The sum, or else nothing and one more of `reasons`.
  std::optional<double> total(std::vector<std::string>& reasons) const {
    if (parts_ == 0) {
      reasons.push_back(what_ + ": likwid has no group for this CPU");
    } else if (!fault_.empty()) {
      reasons.push_back(fault_);
    } else {
      return sum_;
    }
    return {};
  }

 private:
  std::string what_;
  std::string fault_;
  int parts_ = 0;
  double sum_ = 0;
};

std::optional<LikwidSession::Totals> count(LikwidSession& session, size_t group, const std::function<void()>& work) {
  const bool started = session.start(group);
  try {
    work();  // also when the start failed: other ranks wait inside it
  } catch (...) {
    if (started) session.stop();
    throw;
  }
  return started ? session.stop() : std::nullopt;
}

}  // namespace

Counters::Counters(const std::vector<int>& cpus, const std::vector<std::string>& further_groups)
    : failure_(probe_counters().reason) {
  if (!failure_.empty()) return;
  try {
    session_ = std::make_unique<LikwidSession>(cpus);
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
    return;
  }
  for (std::set<std::string> seen; const std::string& name : further_groups) {
    if (!seen.insert(name).second) continue;
    try {
      const size_t index = session_->groups().size();
      further_.emplace(index, session_->add(name));
    } catch (const std::runtime_error& error) {
      refusals_.push_back(std::string("counter_groups: ") + error.what());
    }
  }
}

Counters::~Counters() = default;

Counters::Reading Counters::measure(const std::function<void()>& work) {
  if (!session_) return {{}, {}, failure_};
  Tally bytes("memory traffic");
  Tally flops("flops");
  for (size_t index = 0; index < session_->groups().size() - further_.size(); ++index) {
    const CounterGroup& group = session_->groups()[index];
    const auto totals = count(*session_, index, work);
    if (group.gigabytes_metric) bytes.add(group.name, totals ? std::optional(totals->bytes) : std::nullopt);
    if (group.mflops_metric) flops.add(group.name, totals ? std::optional(totals->flops) : std::nullopt);
  }
  std::vector<std::string> reasons;
  Reading reading{bytes.total(reasons), flops.total(reasons), ""};  // braces evaluate from left to right
  if (reading.flops && (!std::isfinite(*reading.flops) || *reading.flops <= 0)) {
    reasons.push_back(fmt::format("flops: the counters read {}", *reading.flops));
    reading.flops.reset();
  }
  reading.reason = join(reasons, "; ");
  return reading;
}

Counters::Metrics Counters::read_further_groups(const std::function<void()>& work, int64_t repeats) {
  std::vector<MetricValue> values;
  std::vector<std::string> reasons = refusals_;
  for (const auto& [index, metrics] : further_) {
    const std::string& group = session_->groups()[index].name;
    const auto totals = count(*session_, index, work);
    if (!totals) {
      reasons.push_back("counter_groups: likwid could not read its group " + group);
      continue;
    }
    for (const MetricFormula& metric : metrics) {
      if (const auto value = metric_of(group, metric, totals->events, repeats)) {
        values.push_back(*value);
      } else {
        reasons.push_back(fmt::format("counter_groups: cannot evaluate '{}' of the group {}", metric.name, group));
      }
    }
  }
  return {values, join(reasons, "; ")};
}

}  // namespace spmvlab
