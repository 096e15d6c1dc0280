#include "runtime/sources/cuthill_mckee.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "runtime/sources/undirected_graph.hpp"

namespace spmvlab {
namespace {

/// George and Liu's search for a root seldom takes more than three tries. The limit keeps the worst case linear.
constexpr int kMostRoots = 8;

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
