// A generator gives only a pattern, as a graph. Values, blocks, row ranges and threads are generated_source.cpp's job.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/core/spec.hpp"
#include "runtime/sources/random.hpp"

namespace spmvlab {

struct Graph {
  int64_t vertices = 0;
  double mean_degree = 0;  ///< an estimate
  /// Puts a vertex's neighbours, strictly ascending, into an empty list. Called from many threads at once.
  std::function<void(int64_t vertex, std::vector<int64_t>& list)> neighbours;
  /// Each vertex stands for this many rows and columns, and each edge for a dense block.
  int64_t dof = 1;
  /// The Laplacian's diagonal, where it is not the number of other entries in the row.
  std::optional<double> laplacian_diagonal = std::nullopt;
};

/// Each use of a spec's seed gets a key of its own, so that they are independent.
enum class SeedUse { kPattern, kShuffle, kValues };

inline uint64_t seed_key(const Spec& spec, SeedUse use) {
  return random_word(spec.integer("seed"), static_cast<uint64_t>(use));
}

Graph stencil7_graph(const Spec& spec);
Graph stencil27_graph(const Spec& spec);
Graph dense_graph(const Spec& spec);
Graph uniform_graph(const Spec& spec);
Graph banded_graph(const Spec& spec);
Graph rmat_graph(const Spec& spec);
Graph mesh_graph(const Spec& spec);

}  // namespace spmvlab
