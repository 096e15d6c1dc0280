// Stripes: several vectors at once, for matrices whose columns are scattered over an X far larger than the caches.
//
//   stripe 0   | .  b  .  d |    a b c d      A stripe's entries are stored by column, each with its row. Its rows of Y
//              | a  .  c  . |                 stay in cache, and X goes by once, in order and with gaps.
//
// 14 bytes an entry. Each line of X is fetched once a stripe, and each page looked up once, where a walk by rows pays
// for both at every entry.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

/// How many entries ahead rows of X are prefetched, at most. Columns are padded by as many.
constexpr int kStripeAhead = 256;

struct Stripe {
  Range rows;
  int64_t entries;
  const int32_t* col;
  const uint16_t* row;  ///< from the stripe's first
  const double* val;
};

template <Isa>
void multiply_stripe(const Stripe& stripe, Product p, Panel panel);

Variant stripes_variant();

}  // namespace spmvlab
