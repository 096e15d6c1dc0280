// library-costs MATRIX...   what libspmvlab costs its caller, through the C API, in plain CSR products and in memory.
#include <fmt/core.h>
#include <omp.h>

#include <array>
#include <fstream>
#include <iostream>
#include <spmvlab/spmvlab.hpp>

#include "kernels/core/csr.hpp"
#include "kernels/core/reference.hpp"
#include "runtime/machine/binding.hpp"
#include "runtime/machine/placement.hpp"
#include "runtime/measure/rounds.hpp"
#include "runtime/process/free_memory.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

double median_seconds(int times, const Step& step) {
  std::vector<double> samples(times);
  for (double& seconds : samples) seconds = time_here(step, 1);
  return estimate(samples).median;
}

/// How many times as fast a block of 8 vectors is as 8 products by `plain`, row-major and column-major.
std::array<double, 2> block_speed_ups(const Csr& a, const Matrix& plain, const Matrix& tuned) {
  constexpr int kVectors = 8;
  const Buffer<double> x(kVectors * a.cols, 1);
  Buffer<double> y(kVectors * a.rows, 0);
  const auto block = [&](const Matrix& matrix, bool row_major) -> Contender {
    return {[&, row_major] { matrix.multiply_block(kVectors, row_major, x, y); }};
  };
  tuned.multiply_block(kVectors, true, x, y);
  const auto samples =
      time_in_rounds({block(plain, false), block(tuned, true), block(tuned, false)}, {.max_seconds = 0.2}, time_here);
  return {estimate(samples[0]).median / estimate(samples[1]).median,
          estimate(samples[0]).median / estimate(samples[2]).median};
}

void measure(const std::string& matrix) {
  const auto source = open_source(matrix);
  const Csr a = source->read_all();
  const auto make = [&](const std::string& kernel) { return Matrix(a.rows, a.cols, a.start, a.col, a.val, kernel); };
  Buffer<double> x(a.cols);
  Buffer<double> y(a.rows, 0);
  for (int64_t j = 0; j < a.cols; ++j) x[j] = test_value(j);

  std::ofstream("/proc/self/clear_refs") << 5;  // the peak starts again from what is resident now
  const int64_t before = process_bytes("VmRSS:");
  std::optional<Matrix> tuned;
  const double tuning = time_here([&] { tuned.emplace(make("auto")); }, 1);
  tuned->multiply(x, y);
  const double peak = 1 + static_cast<double>(process_bytes("VmHWM:") - before) / csr_bytes(a.view());

  const double copying = median_seconds(3, [&] { copy_rows(a.view(), {0, a.rows}); });
  const double hasty = median_seconds(3, [&] { make("auto:calls=10"); });
  const Matrix plain = make("csr-scalar");
  const auto samples = time_in_rounds({{[&] { plain.multiply(x, y); }}, {[&] { tuned->multiply(x, y); }}},
                                      {.max_seconds = 0.2}, time_here);
  const double product = estimate(samples[0]).median;
  const auto [by_rows, by_columns] = block_speed_ups(a, plain, *tuned);
  tuned->update_values(a.start, a.col, a.val);
  const double updating = median_seconds(3, [&] { tuned->update_values(a.start, a.col, a.val); });
  fmt::print("{:<40} {:>10} {:>8.2f} {:>9.0f} {:>7.0f} {:>9.1f} {:>7.1f} {:>7.2f} {:>7.2f} {:>9.2f}\n", source->name(),
             a.nnz(), product / estimate(samples[1]).median, 1e3 * tuning, tuning / product,
             (hasty - copying) / product, updating / product, peak, by_rows, by_columns);
  std::fflush(stdout);
}

}  // namespace
}  // namespace spmvlab

int main(int argc, char** argv) {
  using namespace spmvlab;
  try {
    undo_openmp_binding();
    const int threads = omp_get_max_threads();
    pin_team(threads, plan_placement(Topology::local(), 1, threads, {}).cpus[0]);
    fmt::print("{:<40} {:>10} {:>8} {:>9} {:>7} {:>9} {:>7} {:>7} {:>7} {:>9}\n", "matrix", "entries", "speed-up",
               "set-up ms", "set-up", "calls=10", "update", "memory", "8 rows", "8 columns");
    for (int i = 1; i < argc; ++i) measure(argv[i]);
    std::cout
        << "Speed-up is over csr-scalar, whose products are the unit of set-up, of calls=10 (beyond one copy) and "
           "of update.\nMemory is the peak over the CSR arrays, those included.\nThe last two are speed-ups for 8 "
           "vectors at once, row-major and column-major.\n";
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "library-costs: " << error.what() << '\n';
    return 1;
  }
}
