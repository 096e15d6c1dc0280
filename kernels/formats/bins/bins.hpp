// Bins: for matrices whose columns are scattered over an x far larger than the caches.
//
//              band 0  band 1      The matrix is cut into tiles. Stage 1 goes band by band, with that band of x in
//     bin 0   |  a b  |  c   |     cache, and streams each product to its row's bin. Stage 2 goes bin by bin, with
//     bin 1   |  d    |  e f |     that bin of y in cache, and adds the products up.
//
// About 30 bytes an entry, all of them streamed, in place of a cache line fetched at random for each.
#pragma once

#include "kernels/core/value_coding.hpp"
#include "kernels/core/variant.hpp"

namespace spmvlab {

/// A band's entries, in vectors of kLanes. Each tile is padded to whole vectors.
struct Band {
  int64_t first_column;
  int64_t vectors;
  const uint16_t* offset;
  const std::byte* values;
  const uint32_t* destination;  ///< of each vector among the products
};

struct Bin {
  Range rows;
  Range vectors;           ///< among the products
  const uint16_t* offset;  ///< of each product's row; for padding, one past the last
};

template <Isa>
void multiply_band(const Band& band, Coding coding, const double* table, const double* x, double* products);

/// `sums` is scratch, for a whole number of vectors that holds the bin's rows and one more.
template <Isa>
void add_up_bin(const Bin& bin, const double* products, double* sums, Product p);

Variant bins_variant();

}  // namespace spmvlab
