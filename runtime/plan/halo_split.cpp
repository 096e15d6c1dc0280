#include "runtime/plan/halo_split.hpp"

#include <algorithm>

namespace spmvlab {
namespace {

/// Replaces each column by its place among the distinct ones, and returns those.
std::vector<int64_t> compress_columns(Csr& a) {
  std::vector<int64_t> distinct;
  if (a.cols <= 4 * a.nnz()) {  // a table over all columns is no larger than the entries, and spares the sort
    std::vector<int32_t> place(a.cols);
    for (const int32_t col : a.col) place[col] = 1;
    for (int64_t col = 0; col < a.cols; ++col) {
      if (place[col] == 0) continue;
      place[col] = static_cast<int32_t>(distinct.size());
      distinct.push_back(col);
    }
    for (int32_t& col : a.col) col = place[col];
  } else {
    distinct.assign(a.col.begin(), a.col.end());
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    for (int32_t& col : a.col) col = static_cast<int32_t>(std::ranges::lower_bound(distinct, col) - distinct.begin());
  }
  a.cols = std::ssize(distinct);
  return distinct;
}

}  // namespace

HaloSplit split_halo(const Rows& block, Range own_columns) {
  const CsrView rows = block.csr.view();
  const Range own = block.local(own_columns);
  HaloSplit split;
  int64_t remote_nnz = 0;
  for (int64_t row = 0; row < rows.rows; ++row) {
    const int64_t count = std::count_if(rows.col + rows.start[row], rows.col + rows.start[row + 1],
                                        [&](int32_t col) { return !own.contains(col); });
    if (count > 0) split.remote_rows.push_back(static_cast<int32_t>(row));
    remote_nnz += count;
  }
  split.local = Csr(rows.rows, own_columns.size(), rows.nnz() - remote_nnz);
  split.remote = Csr(std::ssize(split.remote_rows), rows.cols, remote_nnz);

  int64_t local = 0;
  int64_t remote = 0;
  for (int64_t row = 0, remote_row = 0; row < rows.rows; ++row) {
    for (int64_t k = rows.start[row]; k < rows.start[row + 1]; ++k) {
      if (own.contains(rows.col[k])) {
        split.local.col[local] = static_cast<int32_t>(block.column(rows.col[k]) - own_columns.begin);
        split.local.val[local++] = rows.val[k];
      } else {
        split.remote.col[remote] = rows.col[k];
        split.remote.val[remote++] = rows.val[k];
      }
    }
    split.local.start[row + 1] = local;
    if (remote > split.remote.start[remote_row]) split.remote.start[++remote_row] = remote;
  }
  split.ghosts = compress_columns(split.remote);
  for (int64_t& ghost : split.ghosts) ghost = block.column(ghost);
  return split;
}

}  // namespace spmvlab
