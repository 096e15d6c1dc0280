// An unstructured mesh: one point somewhere in each cell of a grid, joined to all points within a radius.
// Coordinates are integers, so that both ends of an edge agree on its length exactly.
#include <algorithm>
#include <array>

#include "runtime/sources/generators/graph.hpp"

namespace spmvlab {
namespace {

constexpr int kCellBits = 20;
constexpr int64_t kCell = int64_t{1} << kCellBits;
constexpr int kReach = 2;                       // cells, along one axis
constexpr int64_t kRadius = kCell * 158 / 100;  // the ball covers 16.5 cells; those near the boundary cover fewer
constexpr double kMeanDegree = 16;

using Point = std::array<int64_t, 3>;

int64_t square(int64_t x) { return x * x; }

/// From a point at `offset` in its cell to the nearest side of the cell `step` cells along.
int64_t gap(int64_t offset, int64_t step) {
  return std::max({step * kCell - offset, offset - (step + 1) * kCell, int64_t{0}});
}

class Mesh {
 public:
  explicit Mesh(const Spec& spec) : points_(spec.integer("n")), key_(seed_key(spec, SeedUse::kPattern)) {
    while (side_ * side_ * side_ < points_) ++side_;
  }

  void operator()(int64_t point, std::vector<int64_t>& list) const {
    const int64_t x = point % side_;
    const int64_t y = point / side_ % side_;
    const Point own = offset_in_cell(point);
    std::array<int64_t, (2 * kReach + 1) * (2 * kReach + 1) * (2 * kReach + 1)> found;
    int count = 0;
    for (int64_t dz = -kReach; dz <= kReach; ++dz) {
      for (int64_t dy = std::max<int64_t>(-kReach, -y); dy <= kReach && y + dy < side_; ++dy) {
        // Only the cells of this line that the ball touches are worth a look.
        const int64_t room = square(kRadius) - square(gap(own[2], dz)) - square(gap(own[1], dy));
        if (room < 0) continue;
        const auto touched = [&](int64_t dx) { return static_cast<int64_t>(square(gap(own[0], dx)) <= room); };
        const int64_t middle = point + (dz * side_ + dy) * side_;
        const int64_t first = std::max({-touched(-1) - touched(-2), -x, -middle});
        const int64_t last = std::min({touched(1) + touched(2), side_ - 1 - x, points_ - 1 - middle});
        for (int64_t dx = first; dx <= last; ++dx) {
          const Point other = offset_in_cell(middle + dx);
          found[count] = middle + dx;  // kept or not with no branch, which would often be missed
          count += square(dx * kCell + other[0] - own[0]) + square(dy * kCell + other[1] - own[1]) +
                       square(dz * kCell + other[2] - own[2]) <=
                   square(kRadius);
        }
      }
    }
    list.assign(found.begin(), found.begin() + count);
  }

 private:
  Point offset_in_cell(int64_t point) const {
    const auto bits = static_cast<int64_t>(random_word(key_, point));
    return {bits & (kCell - 1), (bits >> kCellBits) & (kCell - 1), (bits >> 2 * kCellBits) & (kCell - 1)};
  }

  int64_t points_;
  uint64_t key_;
  int64_t side_ = 1;  ///< of the least cube that holds the points; they fill it layer by layer
};

}  // namespace

Graph mesh_graph(const Spec& spec) {
  const int64_t n = spec.integer("n");
  const Mesh mesh(spec);
  Graph graph{n, std::min(kMeanDegree, static_cast<double>(n)), mesh, spec.integer("dof")};
  if (spec.text("order") == "shuffled") {
    const Bijection shuffle(n, seed_key(spec, SeedUse::kShuffle));
    graph.neighbours = [=](int64_t vertex, std::vector<int64_t>& list) {
      mesh(shuffle.backward(vertex), list);
      for (int64_t& point : list) point = shuffle.forward(point);
      std::sort(list.begin(), list.end());
    };
  }
  return graph;
}

}  // namespace spmvlab
