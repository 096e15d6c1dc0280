#include "kernels/core/chunks.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/core/value_coding.hpp"
#include "kernels/formats/msr/msr.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

/// Those of `rows` in which the diagonal lies inside the matrix.
Range diagonal_rows(const CsrView& a, Range rows, int64_t offset) {
  return {std::clamp(-offset, rows.begin, rows.end), std::clamp(a.cols - offset, rows.begin, rows.end)};
}

int64_t entries_off_diagonal(const CsrView& a, Range rows, int64_t offset) {
  int64_t count = a.start[rows.end] - a.start[rows.begin];
  for (int64_t row = rows.begin; row < rows.end; ++row)
    count -= std::binary_search(a.col + a.start[row], a.col + a.start[row + 1], row + offset);
  return count;
}

class MsrPart final : public Part {
 public:
  MsrPart(const CsrView& a, Range rows, int64_t offset, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, msr_multiply)),
        rows_(rows),
        diagonal_(diagonal_rows(a, rows, offset).size(), kPadding),
        length_(rows.size(), 0),
        col_(entries_off_diagonal(a, rows, offset)),
        val_(col_.size()),
        begin_{offset, diagonal_rows(a, rows, offset), diagonal_.data(), length_.data(), col_.data(), val_.data()} {
    for (int64_t row = rows.begin, to = 0; row < rows.end; ++row) {
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
        if (a.col[k] == row + offset) {
          diagonal_[row - begin_.diagonal_rows.begin] = stored_value(a.val[k]);
        } else {
          ++length_[row - rows.begin];
          col_[to] = a.col[k];
          val_[to++] = a.val[k];
        }
      }
    }
  }

  void run(const Call& call) const override {
    MsrCursor at = begin_;
    run_in_chunks(call, rows_, kMsrTileRows, val_.size(), [&](Range chunk) { at = kernel_(at, chunk, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(length_.bytes() + col_.bytes()) + padded_values(diagonal_) + Traffic::values(val_.bytes()) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for (int64_t row = rows_.begin, k = 0; row < rows_.end; ++row) {
      for (const int64_t end = k + length_[row - rows_.begin]; k < end; ++k) trace.read_x(col_[k]);
      if (begin_.diagonal_rows.contains(row)) trace.read_x(row + begin_.offset);
    }
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(diagonal_), std::span<double>(val_)}; }

 private:
  MsrCursor (*kernel_)(MsrCursor, Range, Product);
  Range rows_;
  Buffer<double> diagonal_;
  Buffer<uint32_t> length_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
  MsrCursor begin_;
};

TextbookArrays arrays(const CsrView& a) {
  TextbookArray::Values diagonal;
  TextbookArray::Indices start{0};
  TextbookArray::Indices col;
  TextbookArray::Values val;
  for (int64_t row = 0; row < a.rows; ++row) {
    if (row < a.cols) diagonal.push_back(value_at(a, row, row));
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k) {
      if (a.col[k] == row) continue;
      col.push_back(a.col[k]);
      val.push_back(a.val[k]);
    }
    start.push_back(std::ssize(col));
  }
  return {{"diagonal", diagonal}, {"start", start}, {"col", col}, {"val", val}};
}

std::vector<Storage> storage(const CsrView& a) {
  const Range all{0, a.rows};
  const int64_t offset = diagonal_offset(a);
  const int64_t rest = entries_off_diagonal(a, all, offset);
  const int64_t textbook_rest = offset == 0 ? rest : entries_off_diagonal(a, all, 0);
  return {{"msr", "msr", std::min(a.rows, a.cols) + 2.0 * textbook_rest + a.rows + 1,
           8.0 * diagonal_rows(a, all, offset).size() + 12.0 * rest + 4.0 * a.rows, "", [a] { return arrays(a); }}};
}

}  // namespace

Variant msr_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    const int64_t offset = diagonal_offset(a);
    return {operator_by_rows(a, target,
                             [&](Range rows) { return std::make_unique<MsrPart>(a, rows, offset, target.isa); })};
  };
  return {.name = "msr",
          .summary = "modified sparse rows: the diagonal dense, the rest as CSR",
          .parameters = {},
          .build = build,
          .storage = storage};
}

}  // namespace spmvlab
