#pragma once

#include <cstdint>
#include <vector>

namespace spmvlab {

/// The indices from `begin` up to, but not including, `end`.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
  bool contains(int64_t index) const { return begin <= index && index < end; }
  bool operator==(const Range&) const = default;
};

/// Share number `part` of `count` items that are dealt in `parts` runs of nearly equal length.
inline Range even_share(int64_t count, int64_t part, int64_t parts) {
  const auto edge = [&](int64_t p) { return count / parts * p + count % parts * p / parts; };
  return {edge(part), edge(part + 1)};
}

/// The edges, from 0 to `count`, of runs whose lengths are in proportion to `weights`.
inline std::vector<int64_t> weighted_edges(int64_t count, const std::vector<double>& weights) {
  long double total = 0;
  for (const double weight : weights) total += weight;
  std::vector<int64_t> edges{0};
  for (long double before = 0; const double weight : weights)
    edges.push_back(static_cast<int64_t>(count * (before += weight) / total));
  edges.back() = count;
  return edges;
}

constexpr int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
constexpr int64_t round_up(int64_t a, int64_t b) { return ceil_div(a, b) * b; }

}  // namespace spmvlab
