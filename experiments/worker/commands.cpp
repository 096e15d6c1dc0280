// The work behind `spmvlab multiply` and `spmvlab power`.
#include <cmath>
#include <filesystem>

#include "experiments/worker/eigenpair.hpp"
#include "experiments/worker/tasks.hpp"
#include "runtime/mpi/vector_file.hpp"
#include "runtime/sources/files/file_source.hpp"

namespace spmvlab {
namespace {

std::unique_ptr<Source> open_matrix(const Job& job, const Communicator& world) {
  std::unique_ptr<Source> source;
  world.agree([&] { source = open_source(job.matrix); });
  return source;
}

}  // namespace

void multiply_vectors(const Job& job, const Crew& crew) {
  const Communicator& world = crew.world;
  Record record = job.cases.at(0);
  const auto source = open_matrix(job, world);
  const bool complex = is_complex(*source);
  DistributedMatrix matrix(crew, *source, record.loading, record.partition);
  const int64_t cols = matrix.block().cols.total();
  // Its header says how many products there will be, and so how much tuning they repay.
  int64_t vectors = 1;
  world.agree([&] {
    if (job.x_file.empty() || !std::filesystem::is_regular_file(job.x_file)) return;
    const auto x = open_source(job.x_file);
    vectors = x->shape().cols / (is_complex(*x) ? 2 : 1);
  });
  if (record.kernel == "auto") record.kernel = "auto:calls=" + std::to_string(std::max<int64_t>(vectors, 1));
  KernelSet kernels;
  const Multiplier multiplier = matrix.prepare(kernels, record);
  Arrangement& arrangement = *multiplier.arrangement;

  const Range held = arrangement.mapping->x_held;
  const Range needed = record.partition == "graph" ? Range{0, cols} : held;
  Dense x;
  Dense y;
  world.agree([&] {
    x = read_or_ones(job.x_file, needed, cols, complex);
    const int64_t rows = matrix.block().own.csr.rows;
    y = {rows, x.cols, Buffer<double>(rows * x.cols), complex};
  });
  for (int64_t k = 0; k < x.cols; ++k) {
    for (int64_t j = 0; j < held.size(); ++j)
      arrangement.x[j] = x.values[k * x.rows + arrangement.original(held.begin + j) - needed.begin];
    multiplier.multiply(1, arrangement.x.data(), arrangement.y.data());
    const Dense one = arrangement.in_order(arrangement.y.data());
    std::ranges::copy(one.values, y.values.data() + k * y.rows);
  }
  write_vectors(world, job.y_file, y, matrix.block().rows, record.loading);
}

void find_eigenpair(const Job& job, const Crew& crew, Reporter& reporter) {
  Record record = job.cases.at(0);
  const auto source = open_matrix(job, crew.world);
  DistributedMatrix matrix(crew, *source, record.loading, record.partition);
  KernelSet kernels;
  const Multiplier multiplier = matrix.prepare(kernels, record);
  PowerMethod method = make_power_method(multiplier);
  record.power = converge(crew.world, method, job.power, INFINITY);
  reporter.send({Event::Kind::result, 0, {}, record});
  if (job.y_file.empty()) return;
  const Arrangement& arrangement = *multiplier.arrangement;
  Dense vector =
      arrangement.in_order(method.eigenvector().data(), arrangement.mapping->x_owners, arrangement.mapping->x_held);
  vector.complex = is_complex(*source);
  write_vectors(crew.world, job.y_file, vector, matrix.block().rows, record.loading);
}

}  // namespace spmvlab
