// Bins: for matrices whose columns are scattered over an x far larger than the caches.
//
//              band 0  band 1   hot     The matrix is cut into tiles. Stage 1 goes band by band, with that band of x
//     bin 0   |  a b  |  c   |  g h |   in cache, and streams each product to its row's bin. Stage 2 goes bin by bin,
//     bin 1   |  d    |  e f |  i   |   with that bin of y in cache, and adds the products up.
//
// About 30 bytes an entry, all of them streamed, in place of a cache line fetched at random for each. In a power-law
// graph a few columns hold many entries: stage 1 copies those of x together, and stage 2 multiplies by them directly,
// for 12 bytes an entry.
//
// Up to four vectors can go through together. Their products take 32 bytes an entry, so the rows can be cut into slabs,
// which use the same scratch memory in turn and each read x again.
#pragma once

#include "kernels/core/variant.hpp"

namespace spmvlab {

Variant bins_variant();

}  // namespace spmvlab
