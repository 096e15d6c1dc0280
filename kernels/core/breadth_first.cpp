#include "kernels/core/breadth_first.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

/// Lists the vertices in the order in which they are found.
class Search {
 public:
  explicit Search(const CsrView& a) : order(a.rows), a_(a), seen_(ceil_div(a.rows, 64)) {}

  /// Finds all that can be reached from `root`, or stops soon after `most` of them.
  void grow(int32_t root, int64_t most = kMaxDimension) {
    if (has_seen(root)) return;
    const int64_t first = found;
    add(root);
    for (int64_t next = first; next < found && found - first < most; ++next)
      for_each_new_neighbour(next, [&](int32_t vertex) { add(vertex); });
  }

  /// Of the vertex at `place` in the order.
  template <class Use>
  void for_each_new_neighbour(int64_t place, const Use& use) {
    prefetch_rows(a_, &order[place], found - place, false);
    for (const int32_t vertex : std::span(a_.col + a_.start[order[place]], a_.length(order[place])))
      if (!has_seen(vertex)) use(vertex);
  }

  Buffer<int32_t> order;
  int64_t found = 0;

 private:
  bool has_seen(int32_t vertex) const { return (seen_[vertex >> 6] >> (vertex & 63) & 1) != 0; }

  void add(int32_t vertex) {
    seen_[vertex >> 6] |= uint64_t{1} << (vertex & 63);
    order[found++] = vertex;
  }

  CsrView a_;
  std::vector<uint64_t> seen_;
};

int32_t farthest_from_first(const CsrView& a) {
  Search search(a);
  search.grow(0);
  return search.order[search.found - 1];
}

}  // namespace

Buffer<int32_t> breadth_first_order(const CsrView& a) {
  Search search(a);
  // Levels that grow from the rim are narrower than those around the middle.
  if (a.rows > 0) search.grow(farthest_from_first(a));
  for (int32_t root = 0; search.found < a.rows; ++root) search.grow(root);
  return std::move(search.order);
}

Buffer<int32_t> clustered_order(const CsrView& a, int64_t size) {
  Search search(a);
  int64_t next = 0;
  for (int32_t root = 0; search.found < a.rows; ++root)
    for (search.grow(root, size); next < search.found; ++next)
      search.for_each_new_neighbour(next, [&](int32_t vertex) { search.grow(vertex, size); });
  return std::move(search.order);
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
