#include "runtime/counters/counters.hpp"

#include <fmt/core.h>

#include <cmath>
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
    } else if (!std::isfinite(*part) || *part < 0) {
      fault_ = fmt::format("{}: likwid's group {} read {}", what_, group, *part);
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
    } else if (sum_ == 0) {
      reasons.push_back(what_ + ": the counters read zero");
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

Counters::Counters(const std::vector<int>& cpus) : failure_(probe_counters().reason) {
  if (!failure_.empty()) return;
  try {
    session_ = std::make_unique<LikwidSession>(cpus);
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
}

Counters::~Counters() = default;

int Counters::runs() const { return session_ ? static_cast<int>(session_->groups().size()) : 0; }

Counters::Reading Counters::measure(const std::function<void()>& work) {
  if (!session_) return {{}, {}, failure_};
  Tally bytes("memory traffic");
  Tally flops("flops");
  for (size_t index = 0; const CounterGroup& group : session_->groups()) {
    const auto totals = count(*session_, index++, work);
    if (group.gigabytes_metric) bytes.add(group.name, totals ? std::optional(totals->bytes) : std::nullopt);
    if (group.mflops_metric) flops.add(group.name, totals ? std::optional(totals->flops) : std::nullopt);
  }
  std::vector<std::string> reasons;
  return {bytes.total(reasons), flops.total(reasons), join(reasons, "; ")};  // braces evaluate from left to right
}

}  // namespace spmvlab
