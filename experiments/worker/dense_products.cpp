#include "experiments/worker/dense_products.hpp"

#include <dlfcn.h>

#include "analysis/models/traffic.hpp"
#include "experiments/config/workloads.hpp"
#include "experiments/peer_file.hpp"
#include "experiments/peers/scalapack.hpp"
#include "experiments/worker/rank_figures.hpp"
#include "experiments/worker/tasks.hpp"
#include "runtime/mpi/vector_file.hpp"
#include "runtime/sources/files/file_source.hpp"

namespace spmvlab {
namespace {

bool is_scalapack(const Record& record) { return record.kernel == kScalapackKernel; }

/// OpenBLAS must be loaded first, so that ScaLAPACK finds the same one.
const peers::Scalapack& load_scalapack() {
  void* library = dlopen(peer_file(kScalapackKernel).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "spmvlab_scalapack") : nullptr;
  if (entry == nullptr) throw Unsuitable(dlerror());
  return *reinterpret_cast<decltype(&peers::spmvlab_scalapack)>(entry)();
}

/// ScaLAPACK leaves threads to OpenBLAS. If that uses some but not all of them, the others lose their pinning.
void require_work_for_all_threads(GemmSize size, Grid grid) {
  constexpr int kMostThreads = 64;
  constexpr int64_t kIndicesOfAThread = 64;
  const int threads = omp_get_max_threads();
  if (threads > kMostThreads ||
      (threads > 2 && std::min({size.rows, size.inner, size.cols}) < kIndicesOfAThread * threads * grid.rows))
    throw Unsuitable(
        "under ScaLAPACK, OpenBLAS would leave threads idle and unpinned; use more ranks and fewer threads");
}

class ScalapackProduct final : public DenseProduct {
 public:
  ScalapackProduct(const Communicator& world, Operands& operands)
      : product_{
            world.handle(),       operands.c.grid.rows, operands.c.grid.cols, static_cast<int>(operands.c.rows.run),
            describe(operands.a), describe(operands.b), describe(operands.c)} {
    library_.open(product_);
  }
  ScalapackProduct(const ScalapackProduct&) = delete;
  ScalapackProduct& operator=(const ScalapackProduct&) = delete;
  ~ScalapackProduct() override {
    if (std::uncaught_exceptions() == 0) library_.close(product_);
  }

  void multiply(PhaseClock&) override { library_.multiply(product_); }

 private:
  static peers::Pdgemm::Matrix describe(Tile& tile) {
    return {static_cast<int>(tile.rows.count), static_cast<int>(tile.cols.count), tile.values.data(),
            static_cast<int>(tile.width)};
  }

  const peers::Scalapack& library_ = load_scalapack();
  peers::Pdgemm product_;
};

}  // namespace

Operands plan_operands(const Communicator& world, const Record& record, GemmSize size) {
  const Grid grid = Grid::squarest(world.size());
  // Runs of up to 256 indices keep BLAS efficient. Their length is cut so that all ranks get equally many.
  const int64_t share = std::max<int64_t>(ceil_div(size.rows, grid.rows), 1);
  return {size, grid, world.rank(), is_scalapack(record) ? ceil_div(share, ceil_div(share, 256)) : kOneBlockEach};
}

double gemm_bytes(const Communicator& world, const Record& record, const Shape& a, int64_t cols) {
  const double ranks = world.size();
  const double loaded_by_root = world.rank() == 0 ? 1 : 0;
  const double loaded = record.loading == "root" ? loaded_by_root : 1 / ranks;
  const auto rows = static_cast<double>(a.rows);
  const auto inner = static_cast<double>(a.cols);
  const auto vectors = static_cast<double>(cols);
  const double dealing = kWordBytes * rows * inner * (loaded + 1 / ranks);
  const double tiles = kWordBytes * (rows * inner + inner * vectors + rows * vectors) / ranks;
  const double passing = world.size() > 1 ? 2 * kWordBytes * inner * (rows + vectors) / ranks : 0;
  const double check = 4 * sizeof(long double) * (rows + inner);
  return loaded * csr_bytes(rows, static_cast<double>(a.estimated_nnz)) + std::max(dealing, tiles + passing) + check;
}

void require_means(const Crew& crew, Record& record, const Shape& a, int64_t cols) {
  crew.world.agree([&] {
    if (std::max({a.rows, a.cols, cols}) > kMaxDimension)
      throw Unsuitable("a dense product takes fewer than 2^31 rows and columns");
  });
  require_room(crew, "the dense product", gemm_bytes(crew.world, record, a, cols));
  crew.world.agree([&] {
    if (const auto isa = load_blas()) record.isa = to_string(*isa);
    if (!is_scalapack(record)) return;
    load_scalapack();
    require_work_for_all_threads({a.rows, a.cols, cols}, Grid::squarest(crew.world.size()));
  });
}

std::unique_ptr<DenseProduct> make_dense_product(const Communicator& world, const Record& record, Operands& operands) {
  if (is_scalapack(record)) return std::make_unique<ScalapackProduct>(world, operands);
  return make_grid_product(world, record.mapping, operands);
}

void multiply_dense(const Job& job, const Crew& crew) {
  const Communicator& world = crew.world;
  Record record = job.cases.at(0);
  std::unique_ptr<Source> source;
  Dense x;
  Range x_rows;
  world.agree([&] {
    source = open_source(job.matrix);
    // Which rows of X a rank needs does not depend on how wide X turns out to be.
    const Tile b = plan_operands(world, record, {source->shape().rows, source->shape().cols, 1}).b;
    if (b.height > 0) x_rows = {b.row(0), b.row(b.height - 1) + 1};
    x = read_or_ones(job.x_file, x_rows, source->shape().cols, is_complex(*source));
  });
  const Shape shape = source->shape();
  require_means(crew, record, shape, x.cols);
  Operands operands = plan_operands(world, record, {shape.rows, shape.cols, x.cols});
  operands.a.scatter(world, load_rows(world, *source, record.loading));
  world.agree([&] {
    operands.b.fill([&](int64_t row, int64_t col) { return x.values[col * x.rows + row - x_rows.begin]; });
    operands.c.fill([](int64_t, int64_t) { return 0.0; });
    x = {};
  });
  PhaseClock off;
  make_dense_product(world, record, operands)->multiply(off);
  operands.a.values = {};
  operands.b.values = {};
  const Partition rows = Partition::even(shape.rows, world.size());
  Dense y = operands.c.gather(world, rows);
  y.complex = is_complex(*source);
  write_vectors(world, job.y_file, y, rows, record.loading);
}

}  // namespace spmvlab
