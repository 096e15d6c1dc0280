#include "runtime/algorithms/tile.hpp"

namespace spmvlab {
namespace {

using Lists = std::vector<std::vector<double>>;

Dealing deal(int64_t count, int parts, int64_t run) {
  return {count, parts, run == kOneBlockEach ? std::max<int64_t>(ceil_div(count, parts), 1) : run};
}

}  // namespace

Tile::Tile(int64_t matrix_rows, int64_t matrix_cols, Grid grid, int rank, int64_t run)
    : grid(grid),
      rows(deal(matrix_rows, grid.rows, run)),
      cols(deal(matrix_cols, grid.cols, run)),
      grid_row(rank / grid.cols),
      grid_col(rank % grid.cols),
      height(rows.size(grid_row)),
      width(cols.size(grid_col)) {}

// Rows ascend with the ranks that hold them, so the pieces that arrive, one after another, are the tile.
void Tile::scatter(const Communicator& world, const RowBlock& block) {
  const CsrView a = block.view();
  const int64_t first_row = block.rows.of(world.rank()).begin;
  Lists lists(world.size());
  world.agree([&] {
    std::vector<int64_t> heights(grid.rows);
    for (int64_t i = 0; i < a.rows; ++i) ++heights[rows.owner(first_row + i)];
    for (int rank = 0; rank < world.size(); ++rank)
      lists[rank].resize(heights[rank / grid.cols] * cols.size(rank % grid.cols));
    std::vector<int64_t> done(grid.rows);
    std::vector<double*> pieces(grid.cols);
    for (int64_t i = 0; i < a.rows; ++i) {
      const int owner = rows.owner(first_row + i);
      for (int j = 0; j < grid.cols; ++j) pieces[j] = lists[grid.rank(owner, j)].data() + done[owner] * cols.size(j);
      ++done[owner];
      for (int64_t k = a.start[i]; k < a.start[i + 1]; ++k)
        pieces[cols.owner(a.col[k])][cols.place(a.col[k])] = a.val[k];
    }
  });
  lists = world.exchange(lists);
  world.agree([&] { values = Buffer<double>(height * width); });
  for (double* at = values.data(); const std::vector<double>& list : lists) at = std::ranges::copy(list, at).out;
}

Dense Tile::gather(const Communicator& world, const Partition& shares) const {
  Lists lists(world.size());
  world.agree([&] {
    for (int64_t i = 0; i < height; ++i) {
      std::vector<double>& list = lists[shares.owner(row(i))];
      list.insert(list.end(), values.data() + i * width, values.data() + (i + 1) * width);
    }
  });
  lists = world.exchange(lists);
  const Range own = shares.of(world.rank());
  Dense dense{own.size(), cols.count, {}};
  world.agree([&] { dense.values = Buffer<double>(dense.rows * dense.cols); });
  std::vector<size_t> taken(world.size());
  for (int64_t i = 0; i < dense.rows; ++i) {
    for (int64_t j = 0; j < dense.cols; ++j) {
      const int from = grid.rank(rows.owner(own.begin + i), cols.owner(j));
      dense.values[j * dense.rows + i] = lists[from][taken[from]++];
    }
  }
  return dense;
}

}  // namespace spmvlab
