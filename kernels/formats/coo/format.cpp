#include "kernels/core/chunks.hpp"
#include "kernels/formats/coo/coo.hpp"

namespace spmvlab {
namespace {

Buffer<int32_t> row_of_each_entry(const CsrView& a, Range rows) {
  Buffer<int32_t> indices(a.start[rows.end] - a.start[rows.begin]);
  int32_t* to = indices.data();
  for (int64_t row = rows.begin; row < rows.end; ++row) to = std::fill_n(to, a.length(row), static_cast<int32_t>(row));
  return indices;
}

class CooPart final : public Part {
 public:
  CooPart(const CsrView& a, Range rows)
      : rows_(rows),
        row_(row_of_each_entry(a, rows)),
        col_(Buffer<int32_t>::copy_of(a.col + a.start[rows.begin], row_.size())),
        val_(Buffer<double>::copy_of(a.val + a.start[rows.begin], row_.size())) {}

  void run(const Call& call) const override {
    int64_t k = 0;
    run_in_chunks(call, rows_, 1, val_.size(), [&](Range chunk) { k = multiply(chunk, k, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(row_.bytes() + col_.bytes()) + Traffic::values(val_.bytes()) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for (const int32_t col : col_) trace.read_x(col);
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  /// Starts at entry `k`, and returns the first one past these rows.
  int64_t multiply(Range rows, int64_t k, Product p) const {
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      double sum = 0;
      for (; k < row_.size() && row_[k] == row; ++k) sum += val_[k] * p.x[col_[k]];
      finish_row(p, p.y + row, sum);
    }
    return k;
  }

  Range rows_;
  Buffer<int32_t> row_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
};

std::vector<Storage> storage(const CsrView& a) {
  const auto arrays = [a]() -> TextbookArrays {
    const Buffer<int32_t> row = row_of_each_entry(a, {0, a.rows});
    return {{"row", TextbookArray::Indices(row.begin(), row.end())},
            {"col", TextbookArray::Indices(a.col, a.col + a.nnz())},
            {"val", TextbookArray::Values(a.val, a.val + a.nnz())}};
  };
  return {{"coo", "coo", 3.0 * a.nnz(), 16.0 * a.nnz(), "", arrays}};
}

}  // namespace

Variant coo_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    return {operator_by_rows(a, target, [&](Range rows) { return std::make_unique<CooPart>(a, rows); })};
  };
  return {.name = "coo",
          .summary = "a row, a column and a value for each entry",
          .parameters = {},
          .build = build,
          .best_isa = Isa::portable,
          .storage = storage};
}

}  // namespace spmvlab
