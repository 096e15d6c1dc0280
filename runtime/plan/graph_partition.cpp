#include "runtime/plan/graph_partition.hpp"

#include <metis.h>

#include <algorithm>
#include <numeric>

#include "kernels/core/error.hpp"
#include "runtime/sources/undirected_graph.hpp"

namespace spmvlab {
namespace {

struct Adjacency {
  std::vector<idx_t> start;
  std::vector<idx_t> neighbours;
};

/// METIS takes an undirected graph with no loops, in its own integers and with no gaps.
Adjacency undirected(const CsrView& a) {
  const UndirectedGraph sparse(a);
  Adjacency graph{std::vector<idx_t>(a.rows + 1), {}};
  for (int64_t v = 0; v < a.rows; ++v)
    graph.start[v + 1] = graph.start[v] + static_cast<idx_t>(sparse.vertices[v].degree);
  graph.neighbours.resize(graph.start.back());
  for (int64_t v = 0; v < a.rows; ++v) {
    const auto [first, degree] = sparse.vertices[v];
    std::copy_n(sparse.neighbours.data() + first, degree, graph.neighbours.data() + graph.start[v]);
  }
  return graph;
}

}  // namespace

std::vector<int32_t> partition_graph(const CsrView& a, int parts) {
  if (2 * a.nnz() + a.rows > std::numeric_limits<idx_t>::max())
    throw Unsuitable("the graph is too large for METIS's indices");
  std::vector<idx_t> part(a.rows);
  Adjacency graph = undirected(a);
  // METIS complains on standard output when some part would be empty, and has nothing to cut without edges.
  if (parts == 1 || a.rows < 4 * int64_t{parts} || graph.neighbours.empty()) {
    for (int64_t row = 0; row < a.rows; ++row) part[row] = static_cast<idx_t>(row * parts / a.rows);
    return {part.begin(), part.end()};
  }
  std::vector<idx_t> weights(a.rows);
  for (int64_t row = 0; row < a.rows; ++row) weights[row] = static_cast<idx_t>(a.length(row) + 1);
  auto vertices = static_cast<idx_t>(a.rows);
  idx_t constraints = 1;
  idx_t count = parts;
  idx_t cut = 0;
  const int status =
      METIS_PartGraphKway(&vertices, &constraints, graph.start.data(), graph.neighbours.data(), weights.data(), nullptr,
                          nullptr, &count, nullptr, nullptr, nullptr, &cut, part.data());
  if (status != METIS_OK) throw std::runtime_error("METIS failed with status " + std::to_string(status));
  return {part.begin(), part.end()};
}

PartNumbering::PartNumbering(const std::vector<int32_t>& part, int parts) : number(part.size()) {
  std::vector<int64_t> sizes(parts);
  for (size_t vertex = 0; vertex < part.size(); ++vertex) number[vertex] = static_cast<int32_t>(sizes[part[vertex]]++);
  shares = Partition::of_sizes(sizes);
  for (size_t vertex = 0; vertex < part.size(); ++vertex)
    number[vertex] += static_cast<int32_t>(shares.edges[part[vertex]]);
}

Csr PartNumbering::pattern_of(const CsrView& a) const {
  Csr b(a.rows, a.cols, a.nnz());
  for (int64_t row = 0; row < a.rows; ++row) b.start[number[row] + 1] = a.length(row);
  std::partial_sum(b.start.begin(), b.start.end(), b.start.begin());
  for (int64_t row = 0; row < a.rows; ++row)
    std::transform(a.col + a.start[row], a.col + a.start[row + 1], b.col.data() + b.start[number[row]],
                   [&](int32_t col) { return number[col]; });
  std::ranges::fill(b.val, 1);
  sort_and_merge(b);
  return b;
}

}  // namespace spmvlab
