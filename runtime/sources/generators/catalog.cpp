#include <limits>

#include "runtime/sources/generators.hpp"
#include "runtime/sources/generators/graph.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kMaxGridSide = 10000;
static_assert(kMaxGridSide * kMaxGridSide * kMaxGridSide <= kMaxGlobalDimension);

Parameter count(const char* name, const char* help, const char* fallback, int64_t max = kMaxGlobalDimension) {
  return {name, help, fallback, {}, 1, max};
}

std::vector<Generator> make_catalog() {
  const Parameter rows = count("n", "rows and columns", "");
  const Parameter side = count("n", "points along each side of the grid", "", kMaxGridSide);
  const Parameter points = count("n", "points", "");
  const Parameter dof = count("dof", "unknowns at each point", "1", 1024);
  const Parameter scale = count("scale", "the matrix has 2^scale rows", "", 30);
  const Parameter width{
      "width", "the farthest that an entry lies from the diagonal", "1000", {}, 0, kMaxGlobalDimension};
  const Parameter order{"order", "how the points are numbered", "natural", {"natural", "shuffled"}};
  const Parameter seed{"seed", "chooses all that is random", "1", {}, 0, std::numeric_limits<int64_t>::max()};
  const Parameter values{"values", "constant gives the Laplacian", "random", {"constant", "symmetric", "random"}};
  const Parameter random_values{"values", "only random, as the pattern is not symmetric", "random", {"random"}};
  const auto row = [](const char* fallback) { return count("row", "mean row length", fallback); };
  return {
      {"stencil7", "the 7-point stencil on an n x n x n grid", {side, values, seed}, stencil7_graph},
      {"stencil27", "the 27-point stencil on an n x n x n grid", {side, values, seed}, stencil27_graph},
      {"uniform", "equal rows, with columns anywhere", {rows, row("8"), random_values, seed}, uniform_graph},
      {"banded", "uneven rows near the diagonal", {rows, row("15"), width, random_values, seed}, banded_graph},
      {"mesh", "jittered points in 3D, with about 15 neighbours each", {points, dof, order, values, seed}, mesh_graph},
      {"rmat", "Graph500's power-law graph, vertices shuffled", {scale, row("16"), random_values, seed}, rmat_graph},
      {"dense", "every entry stored", {rows, values, seed}, dense_graph},
  };
}

}  // namespace

const std::vector<Generator>& generators() {
  static const std::vector<Generator> catalog = make_catalog();
  return catalog;
}

std::vector<std::string> generator_names() {
  std::vector<std::string> names;
  for (const Generator& generator : generators()) names.push_back(generator.name);
  return names;
}

}  // namespace spmvlab
