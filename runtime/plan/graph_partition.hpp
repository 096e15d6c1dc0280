#pragma once

#include <vector>

#include "runtime/plan/partition.hpp"

namespace spmvlab {

/// The part of each vertex of a square pattern: parts with equally many entries, and few edges between them, by METIS.
/// The pattern need not be symmetric, and its values are not read.
std::vector<int32_t> partition_graph(const CsrView& a, int parts);

/// Vertices numbered part by part, and within a part in their old order.
struct PartNumbering {
  PartNumbering(const std::vector<int32_t>& part, int parts);

  /// The pattern under the new numbers, with every value 1.
  Csr pattern_of(const CsrView& a) const;

  Partition shares;
  std::vector<int32_t> number;  ///< the new one of each vertex
};

}  // namespace spmvlab
