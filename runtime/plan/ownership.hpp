// Who multiplies which entries under each mapping, who answers for x and y, and what their collectives must deliver.
#pragma once

#include <string>

#include "kernels/core/hash.hpp"
#include "runtime/plan/cutter.hpp"
#include "runtime/plan/grid.hpp"

namespace spmvlab {

/// Where an entry goes, and its place in that rank's own matrix.
struct Destination {
  int rank;
  int64_t row;
  int64_t col;
};

/// Messages that are not empty.
struct Flow {
  int64_t bytes = 0;
  int64_t messages = 0;

  Flow& operator+=(const Flow& other) {
    bytes += other.bytes;
    messages += other.messages;
    return *this;
  }
  bool operator==(const Flow&) const = default;
};

/// `row` is a grid of one column and `column` a grid of one row, so they share `checkerboard`'s arithmetic.
struct Ownership {
  enum class Exchange {
    halo,        ///< no collective: the messages follow from the entries
    on_grid,     ///< x goes from its owners down the grid's columns, and sums along its rows to the owners of y
    all_reduce,  ///< at its best, sums go to the owners of y, and the totals from there to everyone
  };

  /// Each rank has whole rows, and no collective.
  static Ownership of_rows(const Partition& rows, int64_t cols);
  /// The mappings that keep whole rows follow `rows`; the others make their own cuts.
  static Ownership of(const std::string& mapping, const Partition& rows, Cutter& cutter, const Shares& shares);

  Exchange exchange;
  Grid grid;
  Partition row_blocks;  ///< one for each row of the grid
  Partition col_blocks;
  Partition x_owners;  ///< the one rank that answers for each entry
  Partition y_owners;
  Partition lots = {};  ///< for `all_reduce`, whose one block all ranks share: who gets the entries that draw each lot

  static int64_t lot_of(int64_t row, int64_t col) {
    return static_cast<int64_t>(random_word(random_word(0, row), col) >> 32);
  }

  int ranks() const { return x_owners.ranks(); }
  bool deals_lots() const { return exchange == Exchange::all_reduce; }
  /// The block in which a rank's entries lie.
  Range rows_of(int rank) const { return row_blocks.of(deals_lots() ? 0 : rank / grid.cols); }
  Range cols_of(int rank) const { return col_blocks.of(deals_lots() ? 0 : rank % grid.cols); }
  Destination place(int64_t row, int64_t col) const;

  /// The least that any algorithm for the collectives must send from one rank to another, for one vector.
  int64_t bytes(int from, int to) const;
  /// For each rank, the sum of `bytes` over its peers, in time proportional to the ranks.
  std::vector<Flow> sent() const;
};

/// The owners of a vector of `count` entries: those of the `other` vector if it is as long, so that an iteration need
/// not move y.
Partition owners_beside(const Partition& other, int64_t count);

}  // namespace spmvlab
