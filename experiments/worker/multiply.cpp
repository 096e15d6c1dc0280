#include "experiments/worker/distributed_matrix.hpp"
#include "experiments/worker/tasks.hpp"
#include "kernels/core/error.hpp"
#include "runtime/sources/dense.hpp"

namespace spmvlab {

void multiply_vectors(const Job& job, const Crew& crew) {
  const Communicator& world = crew.world;
  std::unique_ptr<Source> source;
  Dense x;
  Dense y;
  world.agree([&] {
    source = open_source(job.matrix);
    if (world.rank() != 0) return;
    const Shape shape = source->shape();
    x = job.x_file.empty() ? Dense{shape.cols, 1, Buffer<double>(shape.cols, 1)} : read_dense(job.x_file);
    if (x.rows != shape.cols)
      throw InputError(job.x_file + ": has " + std::to_string(x.rows) + " rows, but the matrix has " +
                       std::to_string(shape.cols) + " columns");
    y = {shape.rows, x.cols, Buffer<double>(shape.rows * x.cols)};
  });
  const int64_t vectors = world.sum(x.cols);
  const Partition x_on_root = world.partition(x.rows);
  const Partition y_on_root = world.partition(y.rows);

  Record record = job.cases.at(0);
  DistributedMatrix matrix(world, *source, record.partition);
  KernelSet kernels;
  const auto multiplier = matrix.prepare(kernels, record);
  Buffer<double> my_x(matrix.own_cols().size());
  Buffer<double> my_y(matrix.own_rows().size());
  for (int64_t k = 0; k < vectors; ++k) {
    world.repartition(x.values.data() + k * x.rows, x_on_root, my_x.data(), matrix.block().cols);
    multiplier.multiply(my_x.data(), my_y.data());
    world.repartition(my_y.data(), matrix.block().rows, y.values.data() + k * y.rows, y_on_root);
  }
  world.agree([&] {
    if (world.rank() == 0) write_dense(job.y_file, y);
  });
}

}  // namespace spmvlab
