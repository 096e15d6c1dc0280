#include "kernels/formats/panels/pencils.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/core/hash.hpp"

namespace spmvlab::panels {
namespace {

/// How far some entries are from the diagonal.
std::vector<int64_t> sample_distances(const CsrView& a) {
  constexpr int64_t kSamples = 1024;
  std::vector<int64_t> distances{0};
  for (int64_t s = 0; s < kSamples; ++s) {
    const auto row = static_cast<int64_t>(random_word(0, s) % a.rows);
    for (int64_t k = a.start[row]; k < std::min(a.start[row + 1], a.start[row] + 256); ++k)
      distances.push_back(std::abs(a.col[k] - row));
  }
  std::ranges::sort(distances);
  return distances;
}

/// The farthest entries lie about one step along the outermost axis. Returns that step, and drops them.
int64_t take_stride(std::span<const int64_t>& distances) {
  const auto far = std::ranges::lower_bound(distances, distances[distances.size() * 17 / 20] / 3);
  const auto median = [&](auto end) { return far[(end - far) / 2]; };
  // Those that lie two steps away would shift it.
  const int64_t stride = median(std::ranges::upper_bound(distances, median(distances.end()) * 3 / 2));
  distances = distances.first(std::max<size_t>(far - distances.begin(), 1));
  return stride;
}

}  // namespace

Buffer<int32_t> pencil_order(const CsrView& a, int64_t rows, int64_t width) {
  Buffer<int32_t> order(a.rows);
  if (rows == 0 || a.rows == 0) {
    std::iota(order.begin(), order.end(), 0);
    return order;
  }
  const std::vector<int64_t> sampled = sample_distances(a);
  std::span<const int64_t> distances(sampled);
  const int64_t plane = std::min(std::max(take_stride(distances), rows), a.rows);
  int64_t line = std::min(take_stride(distances), plane);
  if (width == 0 || line <= width) line = width = 1;

  const int64_t lines = ceil_div(plane, line);
  const int64_t bands = ceil_div(lines, ceil_div(rows, width));
  int32_t* next = order.data();
  for (int64_t band = 0; band < bands; ++band) {
    const Range own = even_share(lines, band, bands);
    for (int64_t left = 0; left < line; left += width) {
      for (int64_t first = 0; first < a.rows; first += plane) {
        const int64_t end = std::min(first + plane, a.rows);
        for (int64_t start = first + own.begin * line; start < first + own.end * line; start += line)
          for (int64_t row = start + left; row < std::min(start + std::min(left + width, line), end); ++row)
            *next++ = static_cast<int32_t>(row);
      }
    }
  }
  return order;
}

}  // namespace spmvlab::panels
