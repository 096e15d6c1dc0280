// The `arbitrary` mapping: entries are dealt at random, every rank holds all of x and y, and all partial sums are
// added.
#include "kernels/core/hash.hpp"
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class ArbitraryMapping final : public Mapping {
 public:
  ArbitraryMapping(const Communicator& world, const RowBlock& block, const Shares& shares)
      : Mapping(world, Partition::even(block.cols.total(), world.size()),
                Partition::even(block.rows.total(), world.size()), shares.vectors) {
    x_held = {0, x_owners.total()};
    y_held = {0, y_owners.total()};
    const Partition lots{weighted_edges(int64_t{1} << 32, shares.weights)};
    mine_ = deal_entries(world, block, y_held.size(), x_held.size(), [&](int64_t row, int64_t col) {
      return Destination{lots.owner(static_cast<int64_t>(random_word(random_word(0, row), col) >> 32)), row, col};
    });
    // At its best an all-reduce sends each owner its share of the sums, and then everyone the totals.
    for (int peer = 0; peer < world.size(); ++peer)
      bytes_to[peer] =
          peer == world.rank() ? 0 : 8 * vectors_ * (y_owners.of(peer).size() + y_owners.of(world.rank()).size());
    theory_words = static_cast<double>(vectors_ * (x_held.size() + y_held.size()));
    traffic = {8 * vectors_ * y_held.size(), 8 * vectors_ * y_held.size()};
  }

  std::vector<CsrView> parts() const override { return {mine_.view()}; }

  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    apply(operators[0], mine_.view(), {alpha, x, 0, y});
    clock.computed();
    clock.meet();
    MPI_Allreduce(MPI_IN_PLACE, y, words(y_held.size()), MPI_DOUBLE, MPI_SUM, world_.handle());
    clock.exchanged();
  }

 private:
  Csr mine_;
};

}  // namespace

std::unique_ptr<Mapping> make_arbitrary_mapping(const Communicator& world, const RowBlock& block,
                                                const Shares& shares) {
  return std::make_unique<ArbitraryMapping>(world, block, shares);
}

}  // namespace spmvlab
