// Whole made-up sweeps: large ones, and one whose names try to be more than text.
#pragma once

#include <cmath>
#include <random>

#include "tests/analysis/records.hpp"

namespace spmvlab::test {

struct SweepShape {
  int matrices, kernels, layouts;
};

/// Every kernel on every matrix and layout, with pictures and the ranks' times. The first kernels are csr-scalar, which
/// is the slowest, auto and a peer.
inline std::vector<Record> large_sweep(SweepShape shape) {
  constexpr int kGrid = 64;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> between(1, 2);
  std::vector<Record> records;
  for (int matrix = 0; matrix < shape.matrices; ++matrix) {
    Record::Portrait portrait{kGrid, kGrid, std::vector<int64_t>(kGrid * kGrid), {3, 4, 5, 6}, {10, 90, 800, 100}};
    for (int entry = 0; entry < 2000; ++entry) ++portrait.cells[random() % portrait.cells.size()];
    for (int index = 0; index < shape.kernels * shape.layouts; ++index) {
      const int kernel = index % shape.kernels;
      const int layout = index / shape.kernels;
      const int ranks = 1 + layout % 20;
      const int threads = 1 + layout / 20;
      const double gflops = (kernel == 0 ? 0.4 : between(random)) * std::pow(ranks * threads, 0.25);
      std::vector<double> microseconds(ranks);
      for (double& time : microseconds) time = 100 * between(random);
      Record& record = records.emplace_back(spread(microseconds, gflops));
      const char* first[] = {"csr-scalar", "auto", "mkl"};
      record.kernel = kernel < 3 ? first[kernel] : "sell:c=8,load=gather,sigma=" + std::to_string(kernel);
      record.origin = kernel == 2 ? "peer" : "builtin";
      record.threads = threads;
      record.matrix.name = "matrices/number" + std::to_string(matrix) + ".mtx";
      record.portrait = portrait;
      record.intensity.format = 0.1 * between(random);
      record.traffic.format_bytes = 2e6 / *record.intensity.format;
      record.traffic.simulated_bytes = *record.traffic.format_bytes * between(random);
      record.setup_seconds = 0.01 * between(random);
    }
  }
  return records;
}

constexpr const char* kHostileName = "../'a' \"b\" `echo x` |\n</script><img src=p.png onerror=f()> &#x41; ]]> @c \\";

/// The name is that of the matrix, a kernel, the hosts and the config, and is a reason.
inline std::vector<Record> hostile_sweep(const std::string& name = kHostileName) {
  std::vector<Record> records = large_sweep({1, 4, 2});
  records[3].kernel = records[7].kernel = name;
  records[1].chosen = {name};
  records.push_back(untimed("coo", "failed", name));
  for (Record& record : records) {
    record.matrix.name = record.provenance.host = record.provenance.config = name;
    for (auto& rank : record.placement) rank.host = name;
  }
  return records;
}

}  // namespace spmvlab::test
