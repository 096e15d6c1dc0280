#include "runtime/counters/trust.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace spmvlab {
namespace {

/// Room for the caches' eighth and for other programs' traffic. A counter that misses or doubles either the reads or
/// the writes is off by half.
constexpr double kLowestRatio = 0.8;
constexpr double kHighestRatio = 1.25;
/// No kernel streams much faster than the sweep, but the sweep may have been disturbed.
constexpr double kMostOverSweep = 4;

}  // namespace

int64_t calibration_footprint(int64_t cache_bytes) { return std::max(8 * cache_bytes, int64_t{256} << 20); }

std::string calibration_fault(double read_bytes, double known_bytes) {
  const double ratio = read_bytes / known_bytes;
  if (ratio >= kLowestRatio && ratio <= kHighestRatio) return "";
  return fmt::format("the calibration read {:.3g} bytes on a sweep of {:.3g}, {:.3g} times the truth", read_bytes,
                     known_bytes, ratio);
}

std::string reading_fault(const CaseReading& reading) {
  if (reading.bytes == 0 && reading.overflows_caches)
    return "the memory counters read 0 bytes for a case that overflows the caches";
  if (reading.bytes >= 0 && reading.bytes <= kMostOverSweep * reading.sweep_bytes_per_second * reading.seconds)
    return "";
  return fmt::format(
      "the memory counters read an impossible {:.3g} bytes in {:.3g} s, where these cores sweep {:.3g} bytes a second",
      reading.bytes, reading.seconds, reading.sweep_bytes_per_second);
}

}  // namespace spmvlab
