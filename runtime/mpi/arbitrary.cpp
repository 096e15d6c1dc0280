// The `arbitrary` mapping: entries are dealt at random, every rank holds all of x and y, and all partial sums are
// added.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class ArbitraryMapping final : public Mapping {
 public:
  ArbitraryMapping(const Communicator& world, const RowBlock& block, const Ownership& ownership, int64_t vectors)
      : Mapping(world, ownership, vectors), mine_(deal(block, ownership)) {
    x_held = {0, x_owners.total()};
    y_held = {0, y_owners.total()};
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
                                                const Ownership& ownership, int64_t vectors) {
  return std::make_unique<ArbitraryMapping>(world, block, ownership, vectors);
}

}  // namespace spmvlab
