#include "kernels/core/chunks.hpp"
#include "kernels/formats/dense/dense.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

class DensePart final : public Part {
 public:
  DensePart(const CsrView& a, Range rows, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, dense_multiply)),
        rows_(rows),
        entries_(a.start[rows.end] - a.start[rows.begin]),
        cols_(a.cols),
        val_(rows.size() * a.cols) {
    double* to = val_.data();
    for (int64_t row = rows.begin; row < rows.end; ++row, to += cols_) {
      std::fill_n(to, cols_, kPadding);
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) to[a.col[k]] = stored_value(a.val[k]);
    }
  }

  void run(const Call& call) const override {
    const auto multiply = [&](Range rows, int64_t gap) {
      kernel_(val_.data() + (rows.begin - rows_.begin) * cols_, cols_, rows, gap, call.product);
    };
    const int64_t gap = rows_.size() / kDenseStreams;
    run_in_chunks(call, {rows_.begin, rows_.begin + gap}, 1, val_.size(), [&](Range chunk) { multiply(chunk, gap); });
    multiply({rows_.begin + kDenseStreams * gap, rows_.end}, 0);
  }

  Traffic traffic() const override {
    return Traffic::values(val_.bytes(), val_.bytes() - 8 * entries_) + Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for (int64_t row = 0; row < rows_.size(); row += kDenseStreams) trace.read_x(0, cols_);
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  void (*kernel_)(const double*, int64_t, Range, int64_t, Product);
  Range rows_;
  int64_t entries_;
  int64_t cols_;
  Buffer<double> val_;
};

Storage storage(const CsrView& a) {
  const auto arrays = [a]() -> TextbookArrays {
    TextbookArray::Values val;
    for (int64_t row = 0; row < a.rows; ++row)
      for (int64_t col = 0; col < a.cols; ++col) val.push_back(value_at(a, row, col));
    return {{"val", val}};
  };
  const auto words = static_cast<double>(a.rows * a.cols);
  return {"dense", "dense", words, 8 * words, std::to_string(a.rows) + " x " + std::to_string(a.cols) + " values",
          arrays};
}

}  // namespace

Variant dense_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    require_modest_fill(a, storage(a));
    return {operator_by_rows(a, target, [&](Range rows) { return std::make_unique<DensePart>(a, rows, target.isa); })};
  };
  return {.name = "dense",
          .summary = "every value, row by row, with no indices",
          .parameters = {},
          .build = build,
          .storage = [](const CsrView& a) { return std::vector{storage(a)}; }};
}

}  // namespace spmvlab
