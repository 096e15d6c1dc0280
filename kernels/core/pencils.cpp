#include "kernels/core/pencils.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/core/hash.hpp"

namespace spmvlab {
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

GridSteps::GridSteps(const CsrView& a) {
  if (a.rows == 0) return;
  const std::vector<int64_t> sampled = sample_distances(a);
  std::span<const int64_t> distances(sampled);
  plane = take_stride(distances);
  line = take_stride(distances);
}

void for_each_stretch(GridSteps steps, Range all, int64_t rows, int64_t width, const std::function<void(Range)>& use) {
  if (rows == 0 || all.size() == 0) {
    use(all);
    return;
  }
  const int64_t plane = std::min(std::max(steps.plane, rows), all.end);
  const int64_t line = std::clamp<int64_t>(steps.line, 1, plane);
  const bool whole_lines = width == 0 || line <= width;
  if (whole_lines) width = line;
  const int64_t lines = ceil_div(plane, line);
  const int64_t bands = ceil_div(lines, ceil_div(rows, width));
  for (int64_t band = 0; band < bands; ++band) {
    const Range own = even_share(lines, band, bands);
    for (int64_t left = 0; left < line; left += width) {
      for (int64_t first = all.begin / plane * plane; first < all.end; first += plane) {
        const auto use_part = [&](int64_t begin, int64_t end) {
          const Range part{std::max(first + begin, all.begin), std::min(first + std::min(end, plane), all.end)};
          if (part.begin < part.end) use(part);
        };
        if (whole_lines) use_part(own.begin * line, own.end * line);
        for (int64_t start = own.begin * line; !whole_lines && start < own.end * line; start += line)
          use_part(start + left, start + std::min(left + width, line));
      }
    }
  }
}

Buffer<int32_t> pencil_order(const CsrView& a, int64_t rows, int64_t width) {
  Buffer<int32_t> order(a.rows);
  int32_t* next = order.data();
  for_each_stretch(GridSteps(a), {0, a.rows}, rows, width, [&](Range stretch) {
    std::iota(next, next + stretch.size(), stretch.begin);
    next += stretch.size();
  });
  return order;
}

}  // namespace spmvlab
