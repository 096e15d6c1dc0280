#include <algorithm>

#include "kernels/core/parts.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/formats/csc/csc.hpp"

namespace spmvlab {
namespace {

class CscPart final : public Part {
 public:
  CscPart(const CsrView& a, Range rows)
      : rows_(rows), row_(a.start[rows.end] - a.start[rows.begin]), val_(row_.size()) {
    if (row_.size() == 0) return;
    const int32_t* col = a.col + a.start[rows.begin];
    const auto [least, greatest] = std::minmax_element(col, col + row_.size());
    std::vector<int64_t> next(*greatest - *least + 1);
    for (int64_t k = 0; k < row_.size(); ++k) ++next[col[k] - *least];

    const int64_t used = std::ssize(next) - std::ranges::count(next, 0);
    column_ = Buffer<int32_t>(used);
    start_ = Buffer<int64_t>(used + 1, 0);
    for (int64_t j = 0, slot = 0; j < std::ssize(next); ++j) {
      if (next[j] == 0) continue;
      column_[slot] = static_cast<int32_t>(*least + j);
      start_[slot + 1] = start_[slot] + next[j];
      next[j] = start_[slot++];
    }
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        const int64_t to = next[a.col[k] - *least]++;
        row_[to] = static_cast<int32_t>(row);
        val_[to] = a.val[k];
      }
    }
  }

  void run(const Call& call) const override {
    constexpr int64_t kColumnsBetweenPolls = 8192;
    const Product p = call.product;
    for (int64_t row = rows_.begin; row < rows_.end; ++row) finish_row(p, p.y + row, 0);
    for (int64_t slot = 0; slot < column_.size(); ++slot) {
      const double x = p.x[column_[slot]];
      for (int64_t k = start_[slot]; k < start_[slot + 1]; ++k) p.y[row_[k]] += p.alpha * (val_[k] * x);
      if (slot % kColumnsBetweenPolls == 0) call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(column_.bytes() + start_.bytes() + row_.bytes()) + Traffic::values(val_.bytes()) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    trace.lists_stores();
    trace.update(Trace::Array::y, rows_.begin, rows_.size());
    for (int64_t slot = 0; slot < column_.size(); ++slot) {
      trace.read_x(column_[slot]);
      for (int64_t k = start_[slot]; k < start_[slot + 1]; ++k) trace.update(Trace::Array::y, row_[k]);
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  Range rows_;
  Buffer<int32_t> column_;
  Buffer<int64_t> start_;
  Buffer<int32_t> row_;
  Buffer<double> val_;
};

TextbookArrays arrays(const CsrView& a) {
  TextbookArray::Indices start{0};
  TextbookArray::Indices rows;
  TextbookArray::Values val;
  for (int64_t col = 0; col < a.cols; ++col) {
    for (int64_t row = 0; row < a.rows; ++row) {
      if (!std::binary_search(a.col + a.start[row], a.col + a.start[row + 1], col)) continue;
      rows.push_back(row);
      val.push_back(value_at(a, row, col));
    }
    start.push_back(std::ssize(rows));
  }
  return {{"start", start}, {"row", rows}, {"val", val}};
}

std::vector<Storage> storage(const CsrView& a) {
  KeySet seen({0, a.cols}, a.nnz());
  int64_t used = 0;
  for (int64_t k = 0; k < a.nnz(); ++k) used += seen.insert(a.col[k]);
  return {{"csc", "csc-scatter", 2.0 * a.nnz() + a.cols + 1, used > 0 ? 12.0 * (a.nnz() + used) + 8 : 0, "",
           [a] { return arrays(a); }}};
}

}  // namespace

Variant csc_scatter_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    return {operator_by_rows(a, target, [&](Range rows) { return std::make_unique<CscPart>(a, rows); })};
  };
  return {"csc-scatter", "columns scattered into each thread's own rows", {}, build, "", Isa::portable, Isa::portable,
          storage};
}

}  // namespace spmvlab
