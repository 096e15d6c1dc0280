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

/// Vectors that go through the two stages side by side, at most. With more, a product is a whole cache line, and costs
/// as much as the line of X that it stands for.
constexpr int kMostVectors = 4;

template <Isa>
void multiply_band(const Entries& band, Values values, const double* x, int64_t columns, double* products);

/// `p.x` holds the hot columns. `sums` is scratch, for a whole number of vectors that holds the bin's rows and one
/// more.
template <Isa>
void add_up_bin(const Bin& bin, Values values, const double* products, double* sums, Product p);

// The same for several vectors. In scratch memory, all that was one double is kMostVectors of them.

/// Copies the rows of X that `columns` lists, or else the first `count`, to scratch memory.
template <Isa>
void copy_rows_of_x(const double* x, Panel panel, const int32_t* columns, int64_t count, double* to);

/// `x` is such a copy.
template <Isa>
void multiply_band_panel(const Entries& band, Values values, const double* x, double* products);

template <Isa>
void add_up_bin_panel(const Bin& bin, Values values, const double* products, double* sums, Product p, Panel panel);

}  // namespace spmvlab::bins
