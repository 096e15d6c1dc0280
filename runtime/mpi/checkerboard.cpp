// The `checkerboard` mapping: a rank has one block of a grid. x is broadcast down the grid's columns, and the partial
// sums are added along its rows.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class CheckerboardMapping final : public Mapping {
 public:
  CheckerboardMapping(const Communicator& world, const RowBlock& block, const Ownership& ownership, int64_t vectors)
      : Mapping(world, ownership, vectors),
        row_(world.split(world.rank() / ownership.grid.cols)),
        column_(world.split(world.rank() % ownership.grid.cols)),
        x_root_(ownership.grid.row_holding_x(row_.rank())),
        y_root_(ownership.grid.col_holding_y(column_.rank())),
        mine_(deal(block, ownership)) {
    world.agree([&] {
      received_x_ = Buffer<double>(column_.rank() == x_root_ ? 0 : words(mine_.cols));
      partial_y_ = Buffer<double>(row_.rank() == y_root_ ? 0 : words(mine_.rows));
    });
    buffer_words = received_x_.size() + partial_y_.size();
    theory_words = static_cast<double>(vectors * x_owners.total()) / ownership.grid.cols +
                   static_cast<double>(vectors * y_owners.total()) / ownership.grid.rows;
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
                                                   const Ownership& ownership, int64_t vectors) {
  return std::make_unique<CheckerboardMapping>(world, block, ownership, vectors);
}

}  // namespace spmvlab
