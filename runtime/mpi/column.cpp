// The `column` mapping: a rank multiplies a block of columns by its own share of x, and the partial sums are added up.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class ColumnMapping final : public Mapping {
 public:
  ColumnMapping(const Communicator& world, const RowBlock& block, const Ownership& ownership, int64_t vectors)
      : Mapping(world, ownership, vectors), layout_(words(y_owners)), mine_(deal(block, ownership)) {
    world.agree([&] { partial_y_ = Buffer<double>(words(y_owners.total())); });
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

std::unique_ptr<Mapping> make_column_mapping(const Communicator& world, const RowBlock& block,
                                             const Ownership& ownership, int64_t vectors) {
  return std::make_unique<ColumnMapping>(world, block, ownership, vectors);
}

}  // namespace spmvlab
