// Whether to believe what the memory counters read. Users have seen them read zero, double and 10^15.
#pragma once

#include <cstdint>
#include <string>

namespace spmvlab {

/// The memory that a node's threads sweep to calibrate the counters, so much that the caches hide at most an eighth.
int64_t calibration_footprint(int64_t cache_bytes);

/// Why counters that read `read_bytes` on a sweep of `known_bytes` cannot be believed; empty if they can.
std::string calibration_fault(double read_bytes, double known_bytes);

/// What calibrated counters read on one node, over a batch of a case's products.
struct CaseReading {
  double bytes;
  double seconds;
  double sweep_bytes_per_second;  ///< what the same cores reached in the calibration
  bool overflows_caches;          ///< a case that does not may truly read nothing
};

/// Why that cannot be true; empty if it can.
std::string reading_fault(const CaseReading& reading);

}  // namespace spmvlab
