#include "runtime/mpi/mapping.hpp"

#include "kernels/core/error.hpp"
#include "runtime/plan/mapping_names.hpp"

namespace spmvlab {
namespace {

struct MappingKind {
  std::string name;
  std::unique_ptr<Mapping> (*make)(const Communicator&, const RowBlock&);
};

/// No exchange: there is one rank, or the kernel does its own.
class Alone final : public Mapping {
 public:
  explicit Alone(const RowBlock& block) : block_(block) {}

  std::vector<CsrView> parts() const override { return {block_.csr.view()}; }
  void multiply(const std::vector<Prepared>& operators, const double* x, double* y) override {
    operators[0].op->multiply({1, x, 0, y}, workspace_, {});
  }
  Traffic traffic() const override { return {}; }

 private:
  const RowBlock& block_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<Mapping> make_mapping(const std::string& name, const Communicator& world, const RowBlock& block) {
  static const std::vector<MappingKind> kinds{{"halo", make_halo_mapping}, {"row", make_row_mapping}};
  if (world.size() == 1 || name == kOwnMapping) return std::make_unique<Alone>(block);
  return find_named("mapping", name, kinds).make(world, block);
}

}  // namespace spmvlab
