#pragma once

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// The rows of a square matrix in breadth-first order, which brings the neighbours in a mesh together.
Buffer<int32_t> breadth_first_order(const CsrView& a);

/// The same in compact clusters of about `size` rows, each next to an earlier one. A cluster's neighbours are few,
/// where the levels of one search grow with the mesh.
Buffer<int32_t> clustered_order(const CsrView& a, int64_t size);

/// Where the rows would start if they came in that order.
Buffer<int64_t> starts_in_order(const CsrView& a, const Buffer<int32_t>& order);

/// Rows come in no order, so each is asked for ahead: first where it starts, and then its entries.
[[gnu::always_inline]] inline void prefetch_rows(const CsrView& a, const int32_t* next, int64_t left,
                                                 bool with_values) {
  if (left > 16) __builtin_prefetch(a.start + next[16]);
  if (left <= 8) return;
  const int64_t first = a.start[next[8]];
  for (const int64_t k : {first, first + 15}) __builtin_prefetch(a.col + k);
  for (int64_t k = first; with_values && k < first + 24; k += 8) __builtin_prefetch(a.val + k);
}

}  // namespace spmvlab
