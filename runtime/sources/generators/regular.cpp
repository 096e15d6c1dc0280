// Patterns with no randomness: stencils, and the full matrix.
#include <cmath>
#include <numeric>

#include "runtime/sources/generators/graph.hpp"

namespace spmvlab {
namespace {

/// Joins the grid points that differ by one step along at most `max_axes` axes.
template <int max_axes>
auto stencil(int64_t side) {
  return [side](int64_t point, std::vector<int64_t>& list) {
    const int64_t x = point % side;
    const int64_t y = point / side % side;
    const int64_t z = point / side / side;
    const auto inside = [side](int64_t coordinate) { return coordinate >= 0 && coordinate < side; };
    for (int dz = -1; dz <= 1; ++dz)
      for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
          if (dx * dx + dy * dy + dz * dz <= max_axes && inside(x + dx) && inside(y + dy) && inside(z + dz))
            list.push_back(point + (dz * side + dy) * side + dx);
  };
}

}  // namespace

// The diagonal is the same on the boundary as inside, as with Dirichlet conditions.
Graph stencil7_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  return {.vertices = n * n * n, .mean_degree = 7 - 6.0 / n, .neighbours = stencil<1>(n), .laplacian_diagonal = 6};
}

Graph stencil27_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  const double degree = std::pow(3 - 2.0 / n, 3);
  return {.vertices = n * n * n, .mean_degree = degree, .neighbours = stencil<3>(n), .laplacian_diagonal = 26};
}

Graph dense_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  return {n, static_cast<double>(n), [n](int64_t, std::vector<int64_t>& list) {
            list.resize(n);
            std::ranges::iota(list, 0);
          }};
}

}  // namespace spmvlab
