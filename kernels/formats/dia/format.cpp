#include "kernels/core/chunks.hpp"
#include "kernels/core/survey.hpp"
#include "kernels/formats/dia/dia.hpp"
#include "kernels/simd/lanes.hpp"

namespace spmvlab {
namespace {

using Offsets = std::vector<int32_t>;

Offsets offsets_in_use(const CsrView& a) {
  Offsets offsets;
  KeySet seen({-a.rows, a.cols}, a.nnz());
  for (int64_t row = 0; row < a.rows; ++row)
    for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k)
      if (seen.insert(a.col[k] - row)) offsets.push_back(static_cast<int32_t>(a.col[k] - row));
  std::ranges::sort(offsets);
  return offsets;
}

DiaCrossing before_first_strip(const Offsets& offsets) {
  return {offsets.data(), offsets.data() + offsets.size(), offsets.data() + offsets.size()};
}

/// Calls `visit(strip, crossing, position)` for each strip, with the position of its values. Returns their total.
template <class Visit>
int64_t for_each_strip(const Offsets& offsets, Range rows, int64_t cols, const Visit& visit) {
  DiaCrossing crossing = before_first_strip(offsets);
  int64_t values = 0;
  for (int64_t row = rows.begin; row < rows.end; row += kDiaStripRows) {
    const Range strip{row, std::min(row + kDiaStripRows, rows.end)};
    crossing.move_to(strip, cols);
    visit(strip, crossing, values);
    values += (crossing.end - crossing.begin) * strip.size();
  }
  return values;
}

int64_t count_values(const Offsets& offsets, Range rows, int64_t cols) {
  return for_each_strip(offsets, rows, cols, [](Range, const DiaCrossing&, int64_t) {});
}

class DiaPart final : public Part {
 public:
  DiaPart(const CsrView& a, Range rows, Offsets offsets, Isa isa)
      : kernel_(SPMVLAB_KERNEL_FOR(isa, dia_multiply)),
        rows_(rows),
        entries_(a.start[rows.end] - a.start[rows.begin]),
        cols_(a.cols),
        offsets_(std::move(offsets)),
        val_(count_values(offsets_, rows, cols_) + kDiaStripRows, kPadding) {
    val_.truncate(val_.size() - kDiaStripRows);  // the rest is room for reading the last piece whole
    for_each_strip(offsets_, rows, cols_, [&](Range strip, const DiaCrossing& crossing, int64_t position) {
      for (int64_t row = strip.begin; row < strip.end; ++row, ++position) {
        const int32_t* offset = crossing.begin;
        for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k, ++offset) {
          if (*offset != a.col[k] - row) offset = std::lower_bound(offset, crossing.end, a.col[k] - row);
          val_[position + (offset - crossing.begin) * strip.size()] = stored_value(a.val[k]);
        }
      }
    });
  }

  void run(const Call& call) const override {
    DiaCursor at{cols_, before_first_strip(offsets_), val_.data()};
    run_in_chunks(call, rows_, kDiaStripRows, val_.size(), [&](Range chunk) { at = kernel_(at, chunk, call.product); });
  }

  Traffic traffic() const override {
    return Traffic::indices(4 * std::ssize(offsets_)) + Traffic::values(val_.bytes(), val_.bytes() - 8 * entries_) +
           Traffic::storing(8 * rows_.size());
  }

  void trace(Trace& trace) const override {
    for_each_strip(offsets_, rows_, cols_, [&](Range strip, const DiaCrossing& crossing, int64_t) {
      for (const int32_t offset : std::span(crossing.begin, crossing.end)) {
        const int64_t first = std::max<int64_t>(strip.begin + offset, 0);
        trace.read_x(first, std::min(strip.end + offset, cols_) - first);
      }
    });
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

 private:
  DiaCursor (*kernel_)(DiaCursor, Range, Product);
  Range rows_;
  int64_t entries_;
  int64_t cols_;
  Offsets offsets_;
  Buffer<double> val_;
};

TextbookArrays arrays(const CsrView& a) {
  const Offsets offsets = offsets_in_use(a);
  TextbookArray::Values val;
  for (const int32_t offset : offsets)
    for (int64_t row = 0; row < a.rows; ++row) val.push_back(value_at(a, row, row + offset));
  return {{"offset", TextbookArray::Indices(offsets.begin(), offsets.end())}, {"val", val}};
}

Storage storage(const CsrView& a, const Offsets& offsets) {
  const auto count = static_cast<double>(offsets.size());
  return {"dia",
          "dia",
          count * (a.rows + 1.0),
          8.0 * count_values(offsets, {0, a.rows}, a.cols) + 4 * count,
          std::to_string(offsets.size()) + " diagonals",
          [a] { return arrays(a); }};
}

}  // namespace

Variant dia_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) -> Prepared {
    const Offsets offsets = offsets_in_use(a);
    require_modest_fill(a, storage(a, offsets));
    return {operator_by_rows(a, target,
                             [&](Range rows) { return std::make_unique<DiaPart>(a, rows, offsets, target.isa); })};
  };
  return {.name = "dia",
          .summary = "whole diagonals and their offsets",
          .parameters = {},
          .build = build,
          .storage = [](const CsrView& a) { return std::vector{storage(a, offsets_in_use(a))}; }};
}

}  // namespace spmvlab
