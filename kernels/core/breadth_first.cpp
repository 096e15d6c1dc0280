#include "kernels/core/breadth_first.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

/// Appends to `order` all that can be reached from `root` and is not yet `seen`.
int64_t search(const CsrView& a, int32_t root, int32_t* order, int64_t found, std::vector<uint64_t>& seen) {
  const auto visit = [&](int32_t vertex) {
    const uint64_t bit = uint64_t{1} << (vertex & 63);
    if ((seen[vertex >> 6] & bit) != 0) return;
    seen[vertex >> 6] |= bit;
    order[found++] = vertex;
  };
  int64_t next = found;
  for (visit(root); next < found; ++next) {
    prefetch_rows(a, order + next, found - next, false);
    std::for_each(a.col + a.start[order[next]], a.col + a.start[order[next] + 1], visit);
  }
  return found;
}

}  // namespace

Buffer<int32_t> breadth_first_order(const CsrView& a) {
  Buffer<int32_t> order(a.rows);
  // A first search ends at the rim. Levels that grow from there are narrower than those around the middle.
  std::vector<uint64_t> seen(ceil_div(a.rows, 64));
  int64_t found = 0;
  if (a.rows > 0) {
    const int32_t rim = order[search(a, 0, order.data(), 0, seen) - 1];
    std::ranges::fill(seen, 0);
    found = search(a, rim, order.data(), 0, seen);
  }
  for (int32_t root = 0; found < a.rows; ++root) found = search(a, root, order.data(), found, seen);
  return order;
}

Buffer<int64_t> starts_in_order(const CsrView& a, const Buffer<int32_t>& order) {
  Buffer<int64_t> start(a.rows + 1);
  start[0] = 0;
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row) start[row + 1] = a.length(order[row]);
  });
  std::partial_sum(start.begin(), start.end(), start.begin());
  return start;
}

}  // namespace spmvlab
