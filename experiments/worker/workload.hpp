#pragma once

#include <memory>
#include <optional>
#include <string>

#include "analysis/results/record.hpp"
#include "kernels/core/operator.hpp"
#include "runtime/simulation/replay.hpp"

namespace spmvlab {

/// A step, which is `stages` so many times over.
struct Tracing {
  StageTraces stages;
  int64_t repeats = 1;
};

/// One case, ready to run. Timing knows nothing else about it. All members are collective.
class Trial {
 public:
  virtual ~Trial() = default;

  /// What is wrong with the result, if anything.
  virtual std::optional<std::string> verify() = 0;
  virtual void step() = 0;
  /// Of one step, summed over ranks.
  virtual Traffic traffic() const = 0;
  /// This rank's accesses in one step, for a simulation; none if a kernel cannot tell.
  virtual Tracing trace(const CacheSimulation&) const { return {}; }
  /// Notes in the record what takes runs of its own to find out, such as each rank's phases. Some is for the first pass
  /// only.
  virtual void examine(Record& record, bool first_pass) = 0;
  /// How much of the work each of this rank's threads does.
  virtual std::vector<double> work_of_threads() const = 0;
};

/// What the cases of a job share, such as the matrix. All members are collective.
class Workload {
 public:
  virtual ~Workload() = default;

  /// Sets up the case that `record` names, and notes the matrix and the set-up there. Throws an AgreedFailure.
  virtual std::unique_ptr<Trial> prepare(Record& record) = 0;
  /// Frees what only finished trials needed. None may be left.
  virtual void release() = 0;
  /// About the most memory that `prepare` may take on this rank.
  virtual int64_t bytes_to_prepare() const = 0;
};

}  // namespace spmvlab
