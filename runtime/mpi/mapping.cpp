#include "runtime/mpi/mapping.hpp"

#include "kernels/core/error.hpp"
#include "runtime/plan/scheme.hpp"

namespace spmvlab {
namespace {

struct MappingKind {
  std::string name;
  decltype(&make_halo_mapping) make;
};

/// No exchange: there is one rank, or the kernel does its own.
class Alone final : public Mapping {
 public:
  Alone(const Communicator& world, const RowBlock& block, int64_t vectors)
      : Mapping(world, Ownership::of_rows(block.rows, block.cols.total()), vectors), block_(block) {}

  std::vector<CsrView> parts() const override { return {block_.view()}; }
  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    apply(operators[0], block_.view(), {alpha, x, 0, y});
    clock.computed();
  }

 private:
  const RowBlock& block_;
};

}  // namespace

Mapping::Mapping(const Communicator& world, const Ownership& ownership, int64_t vectors)
    : VectorLayout{ownership.x_owners, ownership.y_owners, ownership.x_owners.of(world.rank()),
                   ownership.y_owners.of(world.rank())},
      bytes_to(world.size()),
      theory_words(static_cast<double>(vectors * (x_owners.total() + y_owners.total())) / world.size()),
      world_(world),
      vectors_(vectors) {
  for (int peer = 0; peer < world.size(); ++peer) bytes_to[peer] = vectors * ownership.bytes(world.rank(), peer);
}

Csr Mapping::deal(const RowBlock& block, const Ownership& ownership) const {
  return deal_entries(world_, block, ownership.rows_of(world_.rank()).size(), ownership.cols_of(world_.rank()).size(),
                      [&](int64_t row, int64_t col) { return ownership.place(row, col); });
}

MessageLayout Mapping::words(Partition shares) const {
  for (int64_t& edge : shares.edges) edge *= vectors_;
  return MessageLayout(shares);
}

std::unique_ptr<Mapping> make_mapping(const std::string& name, const Communicator& world, const RowBlock& block,
                                      const Shares& shares) {
  static const std::vector<MappingKind> kinds{{"halo", make_halo_mapping},
                                              {"row", make_row_mapping},
                                              {"column", make_column_mapping},
                                              {"checkerboard", make_checkerboard_mapping},
                                              {"arbitrary", make_arbitrary_mapping}};
  if (world.size() == 1 || name == kOwnMapping) return std::make_unique<Alone>(world, block, shares.vectors);
  const int64_t longest = name == "halo" ? block.cols.largest() : std::max(block.rows.total(), block.cols.total());
  if (shares.vectors > 1 && longest * shares.vectors > kMaxDimension)
    throw Agreed<Unsuitable>("a message could hold 2^31 or more words; use fewer vectors");
  Cutter cutter = make_cutter(world, block);
  return find_named("mapping", name, kinds)
      .make(world, block, Ownership::of(name, block.rows, cutter, shares), shares.vectors);
}

}  // namespace spmvlab
