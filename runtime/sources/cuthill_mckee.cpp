#include "runtime/sources/cuthill_mckee.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

/// George and Liu's search for a root seldom takes more than three tries. The limit keeps the worst case linear.
constexpr int kMostRoots = 8;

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

/// A + Aᵀ without its diagonal. Each list has room for its row and its column, so none has to be counted first.
struct UndirectedGraph {
  struct Vertex {
    int64_t first, degree;
  };
  Buffer<Vertex> vertices;
  Buffer<int32_t> neighbours;

  explicit UndirectedGraph(const CsrView& a) : vertices(a.rows), neighbours(2 * a.nnz()) {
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
};

class Search {
 public:
  explicit Search(const CsrView& a) : graph_(a), seen_(a.rows) {}

  bool seen(int32_t vertex) const { return seen_[vertex]; }

  /// Writes the component of `root` to `order`, and returns its size. Takes time in proportion to that component.
  int64_t order_component(int32_t root, int32_t* order) {
    Levels levels = search_from(root, order);
    for (int tries = 1; tries < kMostRoots; ++tries) {
      const int32_t farthest = *std::min_element(order + levels.last.begin, order + levels.last.end, by_degree());
      for (int64_t i = 0; i < levels.last.end; ++i) seen_[order[i]] = false;
      const int64_t depth = levels.depth;
      levels = search_from(farthest, order);
      if (levels.depth == depth) break;
    }
    return levels.last.end;
  }

 private:
  struct Levels {
    int64_t depth;
    Range last;  ///< places in the order
  };
  struct ByDegree {
    const UndirectedGraph::Vertex* vertices;
    bool operator()(int32_t u, int32_t v) const {
      return std::pair(vertices[u].degree, u) < std::pair(vertices[v].degree, v);
    }
  };

  ByDegree by_degree() const { return {graph_.vertices.data()}; }

  Levels search_from(int32_t root, int32_t* order) {
    order[0] = root;
    seen_[root] = true;
    Levels levels{0, {0, 1}};
    for (int64_t next = 0, found = 1; next < found; ++next) {
      if (next == levels.last.end) levels = {levels.depth + 1, {next, found}};
      // The queue is in no order of memory, so each list is asked for ahead.
      if (next + 8 < found) {
        const auto [first, degree] = graph_.vertices[order[next + 8]];
        for (const int64_t k : {first, first + degree}) __builtin_prefetch(graph_.neighbours.data() + k);
      }
      const auto [first, degree] = graph_.vertices[order[next]];
      const int64_t before = found;
      for (const int32_t vertex : std::span(graph_.neighbours.data() + first, degree)) {
        if (seen_[vertex]) continue;
        seen_[vertex] = true;
        order[found++] = vertex;
        __builtin_prefetch(&graph_.vertices[vertex]);
      }
      if (found - before > 1) std::sort(order + before, order + found, by_degree());
    }
    return levels;
  }

  UndirectedGraph graph_;
  std::vector<bool> seen_;
};

}  // namespace

Buffer<int32_t> reverse_cuthill_mckee(const CsrView& a) {
  Search search(a);
  Buffer<int32_t> order(a.rows);
  int64_t found = 0;
  for (int32_t vertex = 0; found < a.rows; ++vertex)
    if (!search.seen(vertex)) found += search.order_component(vertex, order.data() + found);
  std::ranges::reverse(order);
  return order;
}

}  // namespace spmvlab
