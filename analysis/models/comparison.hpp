// Whether a case got faster or slower from one run to another, beyond what the machine's own drift explains.
#pragma once

#include "analysis/results/record.hpp"

namespace spmvlab {

struct Change {
  enum class Verdict { faster, slower, unclear };

  double ratio;                    ///< the new time over the old, as measured
  double least_drift, most_drift;  ///< what the probes say that ratio would be for the same code
  double low, high;                ///< the ratio that is the code's doing lies between these
  bool probed;                     ///< false if the records have no probes, so that drift could only be guessed

  Verdict verdict() const {
    if (low > 1) return Verdict::slower;
    return high < 1 ? Verdict::faster : Verdict::unclear;
  }
};

/// Both must have been timed.
Change compare_cases(const Record& before, const Record& after);

}  // namespace spmvlab
