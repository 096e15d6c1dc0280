// What the builder of bins writes and the kernel reads.
#pragma once

#include "kernels/core/fetching.hpp"
#include "kernels/core/isa.hpp"
#include "kernels/core/product.hpp"
#include "kernels/core/value_coding.hpp"

namespace spmvlab::bins {

/// Consecutive entries of a band, in vectors of kLanes. Each tile is padded to whole vectors.
struct Entries {
  int64_t vectors = 0;
  const uint16_t* column = nullptr;  ///< from the band's first
  const std::byte* values = nullptr;
  const uint32_t* destination = nullptr;  ///< of each vector among the products; null in the hot band
};

struct Bin {
  Range rows;
  Range products = {};  ///< in vectors
  Entries hot = {};
  const uint16_t* row = nullptr;  ///< for each product and then each hot entry; for padding, one past the last
};

struct Values {
  Coding coding;
  const double* table;
  Fetching fetching;
};

template <Isa>
void multiply_band(const Entries& band, Values values, const double* x, int64_t columns, double* products);

/// `p.x` holds the hot columns. `sums` is scratch, for a whole number of vectors that holds the bin's rows and one
/// more.
template <Isa>
void add_up_bin(const Bin& bin, Values values, const double* products, double* sums, Product p);

}  // namespace spmvlab::bins
