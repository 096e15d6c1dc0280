#include "runtime/plan/cutter.hpp"

namespace spmvlab {

Cutter::Cutter(const Rows& whole)
    : Cutter(whole, {whole.csr.rows, whole.csr.cols, whole.csr.nnz()}, 0, std::identity()) {}

Partition Cutter::rows(const Shares& shares) const {
  if (!shares.by_entries) return Partition::even(shape_.rows, static_cast<int>(shares.weights.size()));
  const Partition entries{weighted_edges(shape_.estimated_nnz, shares.weights)};
  return {sum_(rows_before_edges(own_.csr.view(), entries_before_, entries))};
}

Partition Cutter::columns(const Shares& shares) {
  if (!shares.by_entries) return Partition::even(shape_.cols, static_cast<int>(shares.weights.size()));
  // Counting by buckets keeps this far below the size of x.
  const int64_t bucket_size = shape_.cols / (1 << 16) + 1;
  if (buckets_.empty()) {
    buckets_.resize(ceil_div(shape_.cols, bucket_size));
    for (const int32_t col : own_.csr.col) ++buckets_[own_.column(col) / bucket_size];
    buckets_ = sum_(std::move(buckets_));
  }
  return balance_buckets(buckets_, bucket_size, shape_.cols, shares.weights);
}

}  // namespace spmvlab
