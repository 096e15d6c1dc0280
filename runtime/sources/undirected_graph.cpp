#include "runtime/sources/undirected_graph.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

struct Position {
  int32_t row, col;
};

/// Hands `use` the positions of the entries in `columns`, by rows, a batch at a time. They are picked out with no
/// branch, since on a shuffled matrix none could be predicted.
template <class Use>
void for_each_batch(const CsrView& a, Range columns, const Use& use) {
  std::array<Position, 256> batch;
  size_t count = 0;
  for (int32_t row = 0; row < a.rows; ++row) {
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      batch[count] = {row, a.col[k]};
      count += static_cast<uint64_t>(a.col[k] - columns.begin) < static_cast<uint64_t>(columns.size());
      if (count == batch.size()) use(std::span(batch.data(), std::exchange(count, 0)));
    }
  }
  use(std::span(batch.data(), count));
}

/// The pattern of Aᵀ. Each thread owns a range of columns.
struct Transpose {
  Buffer<int64_t> start;
  Buffer<int32_t> row;

  explicit Transpose(const CsrView& a) : start(a.cols + 2, 0), row(a.nnz()) {
    for_each_share(a.cols, [&](Range columns) {
      for_each_batch(a, columns, [&](std::span<const Position> batch) {
        for (const Position& at : batch) ++start[at.col + int64_t{2}];
      });
    });
    std::partial_sum(start.begin(), start.end(), start.begin());
    int64_t* next = start.data() + 1;
    for_each_share(a.cols, [&](Range columns) {
      for_each_batch(a, columns, [&](std::span<const Position> batch) {
        for (const Position& at : batch) __builtin_prefetch(row.data() + next[at.col], 1);
        for (const Position& at : batch) row[next[at.col]++] = at.row;
      });
    });
  }
};

}  // namespace

// Each list has room for its row and its column, so none has to be counted first.
UndirectedGraph::UndirectedGraph(const CsrView& a) : vertices(a.rows), neighbours(2 * a.nnz()) {
  const Transpose t(a);
  for_each_share(a.rows, [&](Range share) {
    int64_t first = a.start[share.begin] + t.start[share.begin];
    for (int64_t v = share.begin; v < share.end; ++v) {
      int32_t* list = neighbours.data() + first;
      int32_t* end = std::set_union(a.col + a.start[v], a.col + a.start[v + 1], t.row.data() + t.start[v],
                                    t.row.data() + t.start[v + 1], list);
      vertices[v] = {first, std::remove(list, end, v) - list};
      first += vertices[v].degree;
    }
  });
}

}  // namespace spmvlab
