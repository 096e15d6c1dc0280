// The `row` mapping: every rank gathers all of x, then multiplies its rows.
#include "runtime/mpi/mapping.hpp"

namespace spmvlab {
namespace {

class RowMapping final : public Mapping {
 public:
  RowMapping(const Communicator& world, const RowBlock& block) : world_(world), block_(block), layout_(block.cols) {
    world.agree([&] { whole_x_ = Buffer<double>(block.cols.total()); });
  }

  std::vector<CsrView> parts() const override { return {block_.csr.view()}; }

  void multiply(const std::vector<Prepared>& operators, const double* x, double* y) override {
    MPI_Allgatherv(x, layout_.counts[world_.rank()], MPI_DOUBLE, whole_x_.data(), layout_.counts.data(),
                   layout_.starts.data(), MPI_DOUBLE, world_.handle());
    operators[0].op->multiply({1, whole_x_.data(), 0, y}, workspace_, {});
  }

  Traffic traffic() const override {
    return Traffic::reading(8 * block_.cols.of(world_.rank()).size()) + Traffic::storing(whole_x_.bytes());
  }

 private:
  const Communicator& world_;
  const RowBlock& block_;
  MessageLayout layout_;
  Buffer<double> whole_x_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<Mapping> make_row_mapping(const Communicator& world, const RowBlock& block) {
  return std::make_unique<RowMapping>(world, block);
}

}  // namespace spmvlab
