// The `checkerboard` mapping: a rank has one block of a grid. x is broadcast down the grid's columns, and the partial
// sums are added along its rows.
#include "runtime/mpi/mapping.hpp"
#include "runtime/plan/grid.hpp"

namespace spmvlab {
namespace {

struct Blocks {
  Blocks(const Communicator& world, const RowBlock& block, const Shares& shares) : grid(Grid::squarest(world.size())) {
    Shares of_rows{shares.by_entries, std::vector<double>(grid.rows)};
    Shares of_cols{shares.by_entries, std::vector<double>(grid.cols)};
    for (int rank = 0; rank < world.size(); ++rank) {
      of_rows.weights[rank / grid.cols] += shares.weights[rank];
      of_cols.weights[rank % grid.cols] += shares.weights[rank];
    }
    rows = cut_blocks(world, block, Along::rows, of_rows);
    // Where x and y can share their owners, an iteration need not move y.
    const bool alike = block.rows.total() == block.cols.total() && of_rows.weights == of_cols.weights;
    cols = alike ? rows : cut_blocks(world, block, Along::columns, of_cols);
  }

  Partition x_owners() const {
    std::vector<int64_t> sizes(grid.rows * grid.cols);
    for (int col = 0; col < grid.cols; ++col) sizes[grid.rank(grid.row_holding_x(col), col)] = cols.of(col).size();
    return Partition::of_sizes(sizes);
  }

  Partition y_owners() const {
    std::vector<int64_t> sizes(grid.rows * grid.cols);
    for (int row = 0; row < grid.rows; ++row) sizes[grid.rank(row, grid.col_holding_y(row))] = rows.of(row).size();
    return Partition::of_sizes(sizes);
  }

  Grid grid;
  Partition rows;
  Partition cols;
};

class CheckerboardMapping final : public Mapping {
 public:
  CheckerboardMapping(const Communicator& world, const RowBlock& block, const Blocks& blocks, int64_t vectors)
      : Mapping(world, blocks.x_owners(), blocks.y_owners(), vectors),
        row_(world.split(world.rank() / blocks.grid.cols)),
        column_(world.split(world.rank() % blocks.grid.cols)),
        x_root_(blocks.grid.row_holding_x(row_.rank())),
        y_root_(blocks.grid.col_holding_y(column_.rank())) {
    const Grid grid = blocks.grid;
    const int i = column_.rank();
    const int j = row_.rank();
    mine_ =
        deal_entries(world, block, blocks.rows.of(i).size(), blocks.cols.of(j).size(), [&](int64_t row, int64_t col) {
          const int to_row = blocks.rows.owner(row);
          const int to_col = blocks.cols.owner(col);
          return Destination{grid.rank(to_row, to_col), row - blocks.rows.edges[to_row],
                             col - blocks.cols.edges[to_col]};
        });
    world.agree([&] {
      received_x_ = Buffer<double>(i == x_root_ ? 0 : words(mine_.cols));
      partial_y_ = Buffer<double>(j == y_root_ ? 0 : words(mine_.rows));
    });
    for (int row = 0; row < grid.rows; ++row)
      if (row != i) bytes_to[grid.rank(row, j)] = 8 * vectors * x_held.size();
    if (j != y_root_) bytes_to[grid.rank(i, y_root_)] = partial_y_.bytes();
    buffer_words = received_x_.size() + partial_y_.size();
    theory_words = static_cast<double>(vectors * x_owners.total()) / grid.cols +
                   static_cast<double>(vectors * y_owners.total()) / grid.rows;
    traffic = {received_x_.bytes() + partial_y_.bytes(), received_x_.bytes()};
  }

  std::vector<CsrView> parts() const override { return {mine_.view()}; }

  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    double* block_x = column_.rank() == x_root_ ? const_cast<double*>(x) : received_x_.data();  // a root only reads
    double* block_y = row_.rank() == y_root_ ? y : partial_y_.data();
    MPI_Bcast(block_x, words(mine_.cols), MPI_DOUBLE, x_root_, column_.handle());
    clock.exchanged();
    apply(operators[0], mine_.view(), {alpha, block_x, 0, block_y});
    clock.computed();
    clock.meet();
    MPI_Reduce(row_.rank() == y_root_ ? MPI_IN_PLACE : block_y, y, words(mine_.rows), MPI_DOUBLE, MPI_SUM, y_root_,
               row_.handle());
    clock.exchanged();
  }

 private:
  Communicator row_;
  Communicator column_;
  int x_root_;
  int y_root_;
  Csr mine_;
  Buffer<double> received_x_;
  Buffer<double> partial_y_;
};

}  // namespace

std::unique_ptr<Mapping> make_checkerboard_mapping(const Communicator& world, const RowBlock& block,
                                                   const Shares& shares) {
  return std::make_unique<CheckerboardMapping>(world, block, Blocks(world, block, shares), shares.vectors);
}

}  // namespace spmvlab
