// The `row` mapping: every rank gathers all of x, then multiplies its rows.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class RowMapping final : public Mapping {
 public:
  RowMapping(const Communicator& world, const RowBlock& block, const Ownership& ownership, int64_t vectors)
      : Mapping(world, ownership, vectors), block_(block), layout_(words(block.cols)) {
    world.agree([&] { whole_x_ = Buffer<double>(words(x_owners.total())); });
    buffer_words = whole_x_.size();
    theory_words =
        static_cast<double>(whole_x_.size()) + static_cast<double>(vectors * y_owners.total()) / world.size();
    traffic = Traffic::reading(8 * vectors * x_held.size()) + Traffic::storing(whole_x_.bytes());
  }

  std::vector<CsrView> parts() const override { return {block_.view()}; }

  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    MPI_Allgatherv(x, layout_.counts[world_.rank()], MPI_DOUBLE, whole_x_.data(), layout_.counts.data(),
                   layout_.starts.data(), MPI_DOUBLE, world_.handle());
    clock.exchanged();
    apply(operators[0], block_.view(), {alpha, whole_x_.data(), 0, y});
    clock.computed();
  }

 private:
  const RowBlock& block_;
  MessageLayout layout_;
  Buffer<double> whole_x_;
};

}  // namespace

std::unique_ptr<Mapping> make_row_mapping(const Communicator& world, const RowBlock& block, const Ownership& ownership,
                                          int64_t vectors) {
  return std::make_unique<RowMapping>(world, block, ownership, vectors);
}

}  // namespace spmvlab
