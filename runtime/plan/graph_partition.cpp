#include "runtime/plan/graph_partition.hpp"

#include <metis.h>

#include <algorithm>
#include <numeric>

#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

struct Adjacency {
  std::vector<idx_t> start;
  std::vector<idx_t> neighbours;
};

/// METIS takes an undirected graph with no loops.
Adjacency undirected(const CsrView& a) {
  const auto for_each_edge = [&](auto use) {
    for (int32_t row = 0; row < a.rows; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const int32_t col = a.col[k];
        if (col == row) continue;
        use(row, col);
        if (!std::binary_search(a.col + a.start[col], a.col + a.start[col + 1], row)) use(col, row);
      }
    }
  };
  Adjacency graph{std::vector<idx_t>(a.rows + 2), {}};
  for_each_edge([&](int32_t from, int32_t) { ++graph.start[from + 2]; });
  std::partial_sum(graph.start.begin(), graph.start.end(), graph.start.begin());
  graph.neighbours.resize(graph.start.back());
  for_each_edge([&](int32_t from, int32_t to) { graph.neighbours[graph.start[from + 1]++] = to; });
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
