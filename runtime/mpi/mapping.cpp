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
      : Mapping(world, block.cols, block.rows, vectors), block_(block) {}

  std::vector<CsrView> parts() const override { return {block_.view()}; }
  void multiply(const Operators& operators, double alpha, const double* x, double* y, PhaseClock& clock) override {
    apply(operators[0], block_.view(), {alpha, x, 0, y});
    clock.computed();
  }

 private:
  const RowBlock& block_;
};

}  // namespace

Mapping::Mapping(const Communicator& world, const Partition& x, const Partition& y, int64_t vectors)
    : VectorLayout{x, y, x.of(world.rank()), y.of(world.rank())},
      bytes_to(world.size()),
      theory_words(static_cast<double>(vectors * (x_owners.total() + y_owners.total())) / world.size()),
      world_(world),
      vectors_(vectors) {}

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
  return find_named("mapping", name, kinds).make(world, block, shares);
}

Partition cut_blocks(const Communicator& world, const RowBlock& block, Along along, const Shares& shares) {
  const int64_t count = (along == Along::rows ? block.rows : block.cols).total();
  if (!shares.by_entries) return Partition::even(count, static_cast<int>(shares.weights.size()));
  if (along == Along::rows) return balance_rows(world, block, shares.weights);
  // Counting by buckets keeps this far below the size of x.
  const int64_t bucket_size = count / (1 << 16) + 1;
  std::vector<int64_t> buckets(ceil_div(count, bucket_size));
  for (const int32_t col : block.own.csr.col) ++buckets[block.own.column(col) / bucket_size];
  return balance_buckets(world.sum(std::move(buckets)), bucket_size, count, shares.weights);
}

}  // namespace spmvlab
