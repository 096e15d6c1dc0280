#pragma once

#include <span>
#include <vector>

#include "runtime/plan/partition.hpp"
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

/// A halo's messages: calls `use(owner, run)` for each rank that owns some of the ascending `ghosts`.
template <class Use>
void for_each_owner(std::span<const int64_t> ghosts, const Partition& x_owners, const Use& use) {
  for (size_t first = 0, end = 0; first < ghosts.size(); first = end) {
    const int owner = x_owners.owner(ghosts[first]);
    while (end < ghosts.size() && ghosts[end] < x_owners.edges[owner + 1]) ++end;
    use(owner, ghosts.subspan(first, end - first));
  }
}

}  // namespace spmvlab
