#pragma once

#include <vector>

namespace spmvlab {

struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;

  /// Half the interval's width, as a share of the median.
  double precision() const { return (high - low) / (2 * median); }
};

/// Fewer samples than this cannot give a 95% interval for their median.
constexpr int kLeastSamples = 6;

/// The median, between the two order statistics that hold the true one with a chance of at least 95%.
/// No distribution is assumed. With too few samples for that, the interval is their range.
Estimate estimate(std::vector<double> samples);

/// The same over all passes' samples, widened to Student's 95% interval of the passes' own medians, since what differs
/// between launches (pages, neighbours, clock speed) does not show inside one.
Estimate estimate_over_passes(const std::vector<std::vector<double>>& passes);

}  // namespace spmvlab
