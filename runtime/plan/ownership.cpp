#include "runtime/plan/ownership.hpp"

#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab {
namespace {

using Exchange = Ownership::Exchange;

Partition whole(int64_t count) { return Partition::even(count, 1); }

Ownership by_columns(Cutter& cutter, const Shares& shares) {
  const int64_t rows = cutter.shape().rows;
  const Partition columns = cutter.columns(shares);
  return {Exchange::on_grid, {1, columns.ranks()}, whole(rows), columns, columns, owners_beside(columns, rows)};
}

Ownership by_blocks(Cutter& cutter, const Shares& shares) {
  const auto ranks = static_cast<int>(shares.weights.size());
  const Grid grid = Grid::squarest(ranks);
  Shares of_rows{shares.by_entries, std::vector<double>(grid.rows)};
  Shares of_cols{shares.by_entries, std::vector<double>(grid.cols)};
  for (int rank = 0; rank < ranks; ++rank) {
    of_rows.weights[rank / grid.cols] += shares.weights[rank];
    of_cols.weights[rank % grid.cols] += shares.weights[rank];
  }
  const Partition rows = cutter.rows(of_rows);
  // Where x and y can share their owners, an iteration need not move y.
  const bool alike = cutter.shape().rows == cutter.shape().cols && of_rows.weights == of_cols.weights;
  const Partition cols = alike ? rows : cutter.columns(of_cols);

  std::vector<int64_t> x(ranks);
  std::vector<int64_t> y(ranks);
  for (int col = 0; col < grid.cols; ++col) x[grid.rank(grid.row_holding_x(col), col)] = cols.of(col).size();
  for (int row = 0; row < grid.rows; ++row) y[grid.rank(row, grid.col_holding_y(row))] = rows.of(row).size();
  return {Exchange::on_grid, grid, rows, cols, Partition::of_sizes(x), Partition::of_sizes(y)};
}

Ownership by_lots(const Shape& shape, const Shares& shares) {
  const auto ranks = static_cast<int>(shares.weights.size());
  return {Exchange::all_reduce,
          {1, ranks},
          whole(shape.rows),
          whole(shape.cols),
          Partition::even(shape.cols, ranks),
          Partition::even(shape.rows, ranks),
          {weighted_edges(int64_t{1} << 32, shares.weights)}};
}

Flow message_of(const Partition& owners, int rank) {
  const int64_t words = owners.of(rank).size();
  return {8 * words, words > 0 ? 1 : 0};
}

}  // namespace

Partition owners_beside(const Partition& other, int64_t count) {
  return other.total() == count ? other : Partition::even(count, other.ranks());
}

Ownership Ownership::of_rows(const Partition& rows, int64_t cols) {
  return {Exchange::halo, {rows.ranks(), 1}, rows, whole(cols), owners_beside(rows, cols), rows};
}

Ownership Ownership::of(const std::string& mapping, const Partition& rows, Cutter& cutter, const Shares& shares) {
  known_name("mapping", mapping, mapping_names());
  if (mapping == "column") return by_columns(cutter, shares);
  if (mapping == "checkerboard") return by_blocks(cutter, shares);
  if (mapping == "arbitrary") return by_lots(cutter.shape(), shares);
  Ownership ownership = of_rows(rows, cutter.shape().cols);
  if (mapping == "row") ownership.exchange = Exchange::on_grid;
  return ownership;
}

Destination Ownership::place(int64_t row, int64_t col) const {
  if (deals_lots()) return {lots.owner(lot_of(row, col)), row, col};
  const int i = row_blocks.owner(row);
  const int j = col_blocks.owner(col);
  return {grid.rank(i, j), row - row_blocks.edges[i], col - col_blocks.edges[j]};
}

int64_t Ownership::bytes(int from, int to) const {
  if (exchange == Exchange::halo || from == to) return 0;
  if (exchange == Exchange::all_reduce) return message_of(y_owners, to).bytes + message_of(y_owners, from).bytes;
  if (from % grid.cols == to % grid.cols) return message_of(x_owners, from).bytes;
  return from / grid.cols == to / grid.cols ? message_of(y_owners, to).bytes : 0;
}

std::vector<Flow> Ownership::sent() const {
  std::vector<Flow> flows(ranks());
  if (exchange == Exchange::halo) return flows;
  std::vector<Flow> sums(grid.rows);  // a message to every rank of the grid's row
  for (int rank = 0; rank < ranks(); ++rank) sums[rank / grid.cols] += message_of(y_owners, rank);
  for (int rank = 0; rank < ranks(); ++rank) {
    const Flow y = message_of(y_owners, rank);
    Flow& flow = flows[rank];
    flow = {sums[rank / grid.cols].bytes - y.bytes, sums[rank / grid.cols].messages - y.messages};
    if (exchange == Exchange::on_grid) {
      const Flow x = message_of(x_owners, rank);
      flow += {x.bytes * (grid.rows - 1), x.messages * (grid.rows - 1)};
    } else if (y.messages > 0) {
      flow = {flow.bytes + y.bytes * (ranks() - 1), ranks() - 1};  // sums and totals for one peer count as one message
    }
  }
  return flows;
}

}  // namespace spmvlab
