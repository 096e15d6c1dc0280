// cache-check MATRIX BYTES PRODUCTS   runs csr-scalar that often on one thread, for valgrind to watch. With 0 products
// it prints the simulated misses of one, in full and at the sparsest sampling: those of a 16-way cache of BYTES behind
// an 8-way one of 32 KiB.
#include <cmath>
#include <iostream>

#include "kernels/catalog.hpp"
#include "runtime/simulation/replay.hpp"
#include "runtime/sources/source.hpp"

namespace spmvlab {
namespace {

int check(char** argv) {
  const Csr a = open_source(argv[1])->read_all();
  const Prepared plain = Kernel::parse("csr-scalar").prepare(a.view(), {.parts = 1});
  if (const int products = std::stoi(argv[3]); products > 0) {
    const Buffer<double> x(a.cols, 1);
    Buffer<double> y(a.rows);
    Workspace workspace;
    for (int done = 0; done < products; ++done) plain.op->multiply({1, x.data(), 0, y.data()}, workspace, {});
    return 0;
  }
  Topology node;
  node.caches = {{1, 32 << 10, 64, 8, {0}}, {2, std::stoll(argv[2]), 64, 16, {0}}};
  for (const int64_t lines : {int64_t{0}, INT64_MAX}) {
    const CacheSimulation caches(node, {0}, {0}, lines);
    std::cout << std::llround(caches.replay(plain.op->trace(caches.blank_trace())).back().read_bytes / 64) << ' ';
  }
  std::cout << '\n';
  return 0;
}

}  // namespace
}  // namespace spmvlab

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::runtime_error("usage: cache-check MATRIX BYTES PRODUCTS");
    return spmvlab::check(argv);
  } catch (const std::exception& error) {
    std::cerr << "cache-check: " << error.what() << '\n';
    return 1;
  }
}
