#include "kernels/core/block.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace spmvlab {
namespace {

/// Vectors are copied this many at a time, which bounds the workspace.
constexpr int64_t kMostCopied = 32;

bool needs_copies(int64_t most_vectors, const Block& block) {
  if (block.vectors == 1 && (!block.row_major || (block.ldx == 1 && block.ldy == 1))) return false;
  return (most_vectors > 1) != block.row_major;
}

struct Strides {
  int64_t row;
  int64_t vector;
};

Strides strides_of(bool row_major, int64_t ld) { return row_major ? Strides{ld, 1} : Strides{1, ld}; }

/// y = x + beta y, from one layout to the other.
void transpose(int64_t rows, int64_t vectors, const Product& p, Strides from, Strides to) {
  // A tile stays in the first-level cache, and the side that is written goes a line at a time.
  constexpr int64_t kTileRows = 64;
  for_each_share(rows, [&](Range share) {
    const Product own = p;
    for (int64_t first = share.begin; first < share.end; first += kTileRows) {
      const int64_t end = std::min(first + kTileRows, share.end);
      for (int64_t v = 0; v < vectors; ++v)
        for (int64_t i = first; i < end; ++i)
          finish_row(own, own.y + i * to.row + v * to.vector, own.x[i * from.row + v * from.vector]);
    }
  });
}

}  // namespace

void multiply_block(const Operator& op, const Product& p, const Block& block, Workspace& workspace, const Poll& poll) {
  const int64_t most = op.most_vectors();
  const bool panels = most > 1;
  if (!needs_copies(most, block)) {
    if (panels && block.row_major) {
      for (int64_t v = 0; v < block.vectors; v += most)
        op.multiply_panel({p.alpha, p.x + v, p.beta, p.y + v},
                          {std::min(most, block.vectors - v), block.ldx, block.ldy}, workspace, poll);
    } else {
      for (int64_t v = 0; v < block.vectors; ++v)
        op.multiply({p.alpha, p.x + v * block.ldx, p.beta, p.y + v * block.ldy}, workspace, poll);
    }
    return;
  }
  const Strides x = strides_of(block.row_major, block.ldx);
  const Strides y = strides_of(block.row_major, block.ldy);
  for (int64_t first = 0; first < block.vectors; first += kMostCopied) {
    const int64_t k = std::min(kMostCopied, block.vectors - first);
    // An odd number of lines keeps the columns out of each other's cache sets.
    const auto padded = [](int64_t length) { return (ceil_div(length, 8) | 1) * 8; };
    const Block copy{
        block.rows, block.cols, k, panels, panels ? k : padded(block.cols), panels ? k : padded(block.rows)};
    double* own_x = workspace.reserve_copies(k * (padded(block.cols) + padded(block.rows)));
    double* own_y = own_x + k * padded(block.cols);
    transpose(block.cols, k, {1, p.x + first * x.vector, 0, own_x}, x, strides_of(panels, copy.ldx));
    multiply_block(op, {p.alpha, own_x, 0, own_y}, copy, workspace, poll);
    transpose(block.rows, k, {1, own_y, p.beta, p.y + first * y.vector}, strides_of(panels, copy.ldy), y);
  }
}

Traffic widened(const Traffic& one, int64_t vectors, int64_t passes) {
  Traffic all = one;
  for (int64_t* bytes : {&all.value_bytes, &all.padding_bytes, &all.index_bytes}) *bytes *= passes;
  for (int64_t* bytes : {&all.written_bytes, &all.bypassing_bytes, &all.returning_bytes}) *bytes *= vectors;
  const auto of_vectors = [](const Traffic& traffic) { return traffic.allocated_bytes() + traffic.returning_bytes; };
  all.read_bytes = passes * (one.read_bytes - of_vectors(one)) + of_vectors(all);
  return all;
}

Traffic copy_traffic(int64_t most_vectors, const Block& block) {
  if (!needs_copies(most_vectors, block)) return {};
  const int64_t k = block.vectors;
  const int64_t vector_bytes = 8 * (block.rows + block.cols);
  return {2 * k * vector_bytes, k * vector_bytes, std::min(k, kMostCopied) * vector_bytes};
}

Traffic block_traffic(const Traffic& one, int64_t most_vectors, const Block& block) {
  const int64_t k = block.vectors;
  const int64_t at_once = std::min({k, most_vectors, needs_copies(most_vectors, block) ? kMostCopied : k});
  Traffic all = widened(one, k, ceil_div(k, at_once)) + copy_traffic(most_vectors, block);
  // The last pass moves products for as many vectors as any other.
  const int64_t idle = k > 1 ? (round_up(k, most_vectors) - k) * one.returning_bytes : 0;
  all += Traffic{.read_bytes = idle, .written_bytes = idle, .returning_bytes = idle, .bypassing_bytes = idle};
  all.resident_bytes += (k - 1) * 8 * block.rows;
  return all;
}

}  // namespace spmvlab
