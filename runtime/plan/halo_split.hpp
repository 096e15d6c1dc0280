#pragma once

#include <vector>

#include "runtime/sources/rows.hpp"

namespace spmvlab {

/// A rank's rows, cut into the entries that its own share of x serves and those that need other ranks'.
struct HaloSplit {
  Csr local;                         ///< columns count from the start of the rank's share
  Csr remote;                        ///< only the rows that have such entries; columns index `ghosts`
  std::vector<int32_t> remote_rows;  ///< which rows those are
  std::vector<int64_t> ghosts;       ///< the entries of x to fetch, ascending
};

HaloSplit split_halo(const Rows& block, Range own_columns);

}  // namespace spmvlab
