#include "kernels/tuner/tuner.hpp"

#include <algorithm>

#include "kernels/catalog.hpp"
#include "kernels/core/reference.hpp"

namespace spmvlab {
namespace {

Prepared tune(const CsrView& a, const Spec&, const Target& target) {
  Buffer<double> x(a.cols);
  Buffer<double> y(a.rows);
  for (int64_t j = 0; j < a.cols; ++j) x[j] = test_value(j);
  Workspace workspace;
  const auto seconds = [&](const Operator& op) {
    double best = 1e300;
    for (int repeat = 0; repeat < (a.nnz() < 1'000'000 ? 30 : 3); ++repeat) {
      const double begin = target.clock_seconds();
      op.multiply({1, x.data(), 0, y.data()}, workspace, {});
      best = std::min(best, target.clock_seconds() - begin);
    }
    return best;
  };
  Prepared best;
  double best_seconds = 0;
  for (const char* spec :
       {"csr-scalar", "csr-unrolled", "sell:sigma=1", "sell", "sell:sigma=8192", "sell:load=gather"}) {
    Prepared next = Kernel::parse(spec).prepare(a, target);
    const double next_seconds = seconds(*next.op);
    if (best.op && next_seconds >= best_seconds) continue;
    best = std::move(next);
    best_seconds = next_seconds;
  }
  best.why = "the fastest candidate in a brief timing";
  return best;
}

}  // namespace

Variant auto_variant() { return {"auto", "times the candidates and keeps the fastest", {}, tune}; }

}  // namespace spmvlab
