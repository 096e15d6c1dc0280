#include "kernels/library/block_path.hpp"

#include <algorithm>
#include <numeric>

namespace spmvlab {
namespace {

/// Tuning holds an X and a Y of its own, and wider panels behave alike.
constexpr int64_t kMostTunedVectors = 16;

Csr decode(const Operator& op, const Block& block, int64_t nnz) {
  Csr a(block.rows, block.cols, nnz);
  std::ranges::fill(a.start, 0);
  op.list_entries([&](int64_t row, int64_t, double) { ++a.start[row + 1]; });
  std::exclusive_scan(a.start.begin() + 1, a.start.end(), a.start.begin() + 1, int64_t{0});
  op.list_entries([&](int64_t row, int64_t col, double value) {
    const int64_t k = a.start[row + 1]++;
    a.col[k] = static_cast<int32_t>(col);
    a.val[k] = value;
  });
  sort_and_merge(a);
  return a;
}

}  // namespace

const Operator& BlockPath::operator_for(const Updatable& main, const Block& block) {
  const Operator& op = *main.prepared().op;
  if (!main.is_tuned() || block.vectors == 1) return op;
  const Traffic plain = Traffic::reading(12 * main.nnz()) + Traffic::streaming(8 * block.rows);
  if (block_traffic(op.traffic(), op.most_vectors(), block).bytes() <= block_traffic(plain, kAnyVectors, block).bytes())
    return op;

  const std::scoped_lock lock(mutex_);
  if (!prepared_.op) {
    const Kernel kernel = prepared_.spec.empty() ? main.kernel() : Kernel::parse(prepared_.spec);
    Target target = main.target();
    target.vectors = std::min(block.vectors, kMostTunedVectors);
    prepared_ = kernel.prepare(decode(op, block, main.nnz()).view(), target);
  }
  return *prepared_.op;
}

}  // namespace spmvlab
