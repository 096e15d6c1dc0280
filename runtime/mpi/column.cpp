// The `column` mapping: a rank multiplies a block of columns by its own share of x, and the partial sums are added up.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class ColumnMapping final : public Mapping {
 public:
  ColumnMapping(const Communicator& world, const RowBlock& block, const Partition& columns, int64_t vectors)
      : Mapping(world, columns,
                block.rows.total() == columns.total() ? columns : Partition::even(block.rows.total(), world.size()),
                vectors),
        layout_(words(y_owners)) {
    mine_ = deal_entries(world, block, y_owners.total(), x_held.size(), [&](int64_t row, int64_t col) {
      const int owner = x_owners.owner(col);
      return Destination{owner, row, col - x_owners.edges[owner]};
    });
    world.agree([&] { partial_y_ = Buffer<double>(words(y_owners.total())); });
    for (int peer = 0; peer < world.size(); ++peer)
      bytes_to[peer] = peer == world.rank() ? 0 : 8 * vectors * y_owners.of(peer).size();
    buffer_words = partial_y_.size();
    theory_words =
        static_cast<double>(vectors * x_owners.total()) / world.size() + static_cast<double>(partial_y_.size());
    traffic = Traffic{partial_y_.bytes()} + Traffic::storing(8 * vectors * y_held.size());
  }

  std::vector<CsrView> parts() const override { return {mine_.view()}; }

  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    apply(operators[0], mine_.view(), {alpha, x, 0, partial_y_.data()});
    clock.computed();
    clock.meet();
    MPI_Reduce_scatter(partial_y_.data(), y, layout_.counts.data(), MPI_DOUBLE, MPI_SUM, world_.handle());
    clock.exchanged();
  }

 private:
  MessageLayout layout_;
  Csr mine_;
  Buffer<double> partial_y_;
};

}  // namespace

std::unique_ptr<Mapping> make_column_mapping(const Communicator& world, const RowBlock& block, const Shares& shares) {
  return std::make_unique<ColumnMapping>(world, block, cut_blocks(world, block, Along::columns, shares),
                                         shares.vectors);
}

}  // namespace spmvlab
